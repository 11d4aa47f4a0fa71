package fault

import (
	"errors"
	"io/fs"
	"syscall"

	"git-dst/flows/fault/next"
)

// withCommonAdvice adds what to do next to the failures that any step may meet.
func withCommonAdvice(err error) error {
	switch {
	case len(ActionsOf(err)) > 0:
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Setup.Errorf("%w", err).Next(next.Do("make room on that disk, and try again"))
	case KindOf(err) == Internal && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)):
		return Setup.Errorf("%w", err).Next(next.Do("make that path readable and writable, and try again"))
	}
	return err
}
