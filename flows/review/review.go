// Package review owns what happens to a result once it exists: reading it,
// checking it again, and every verdict: accept, rework, reject, cancel and done.
package review

import (
	"errors"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
)

// Reviewer gives verdicts. A verdict may unblock work, as when a deliverable that
// others need is done, and each method starts that work in the background.
type Reviewer struct {
	Repo   *repo.Repo
	Notify next.Notify // optional; told of slow steps, and of work that has started

	// CallerStarts leaves what is unblocked to the caller, who runs
	// it in the foreground, or has more verdicts to give first.
	CallerStarts bool
}

// startError is the failure to start work after a verdict, which stands all the same.
type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

// Failed reports whether an error of a Reviewer is the verdict's own. If it is not, the result that
// came with it is good, and the error is nil or says why the work that was unblocked has not started.
func Failed(err error) bool { return err != nil && !errors.As(err, new(startError)) }

func (rv Reviewer) notify(text string, actions ...next.Action) {
	if rv.Notify != nil {
		rv.Notify(text, actions...)
	}
}

// start starts whatever can now run in t.
func (rv Reviewer) start(t *task.Task) error {
	if rv.CallerStarts {
		return nil
	}
	started, err := supervisor.Continue(rv.Repo, t)
	if err != nil {
		return startError{err}
	}
	if started {
		rv.notify("Work that waited for this now runs in the background", next.Wait.On(string(t.ID)).Saying("to follow it"))
	}
	return nil
}

// thenStart takes the outcome of a verdict, and starts what it has unblocked.
func (rv Reviewer) thenStart(t *task.Task, err error) (*task.Task, error) {
	if err != nil {
		return nil, err
	}
	return t, rv.start(t)
}
