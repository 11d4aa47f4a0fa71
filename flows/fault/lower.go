package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"git-dst/flows/fault/next"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/land"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/project"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
	"git-dst/routing/experiment"
)

// The layers below flows know no kinds and no commands. This file gives their errors both.

// lowerKind returns the kind of an error that no flow has given one.
func lowerKind(err error) Kind {
	switch {
	case errors.Is(err, context.Canceled):
		return Interrupted
	case errors.Is(err, context.DeadlineExceeded):
		return Deadline
	case errors.Is(err, project.ErrNotFound):
		return BadInput
	case errors.Is(err, project.ErrNoCommits), errors.Is(err, ledger.ErrVersion), errors.Is(err, sandbox.ErrUnavailable):
		return Setup
	}
	return Internal
}

// lowerActions returns the next actions of an error that no flow has given any.
func lowerActions(err error) []next.Action {
	if e, ok := errors.AsType[*clone.PackError](err); ok {
		return do(fmt.Sprintf("run 'git -C %s fsck' to see whether it is damaged", e.Dir))
	}
	if e, ok := errors.AsType[*land.JournalError](err); ok {
		return do(fmt.Sprintf("take any edits that your files lack from %s, and remove %s", e.Edits, e.Dir))
	}
	if _, ok := errors.AsType[*toolchain.MissingError](err); ok {
		share := next.ConfigSet.On().Given("sandbox.mounts", "DIR").Introduced("if it is installed,")
		return append(do("install what is missing"), share.Saying("to share its directory, and name it by its full path"))
	}
	switch {
	case errors.Is(err, project.ErrNoCommits):
		return do("run 'git add' and 'git commit' first")
	case errors.Is(err, ledger.ErrVersion):
		return do("upgrade git dst")
	case errors.Is(err, sandbox.ErrTooManyMounts):
		return do("share fewer paths, or install the dependencies of fewer packages")
	case errors.Is(err, sandbox.ErrLinkInTheWay):
		return do("remove the link, or share the path that it leads to")
	case errors.Is(err, experiment.ErrNotFound), errors.Is(err, experiment.ErrConflict):
		return []next.Action{next.RoutingBudget.On().Saying("to see the reservations")}
	}
	return nil
}

func do(instruction string) []next.Action { return []next.Action{next.Do(instruction)} }

// withStorageAdvice makes a failure of the disk, which any step may meet, a matter of setup.
func withStorageAdvice(err error) error {
	switch {
	case len(ActionsOf(err)) > 0:
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Setup.Errorf("%w", err).Next(next.Do("make room on that disk, and try again"))
	case KindOf(err) == Internal && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)):
		return Setup.Errorf("%w", err).Next(next.Do("make that path readable and writable, and try again"))
	}
	return err
}
