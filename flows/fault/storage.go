package fault

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
)

// Advised adds what to do next to a failure of the disk, which any write may meet.
func Advised(err error) error {
	switch {
	case strings.Contains(err.Error(), "\n"): // it has its own advice
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Setup.Errorf("%w.\nMake room on that disk, and try again", err)
	case KindOf(err) == Internal && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)):
		return Setup.Errorf("%w.\nMake that path readable and writable, and try again", err)
	}
	return err
}
