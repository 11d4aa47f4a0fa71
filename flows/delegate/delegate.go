// Package delegate hands work to sandboxed workers. Run is the whole sequence, for any door to call.
// The packages beneath it are its parts:
//
//   - intake records in the ledger what is asked for.
//   - supervisor decides which attempts run when, with the slots that queue hands out.
//   - attempt carries out one worker run.
//   - baseline composes the tree that an attempt starts from.
//   - environment runs workers and checks in a sandbox on such a tree.
//   - consult asks a stronger model for advice.
package delegate

import (
	"context"
	"io"
	"time"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
)

// Ask records a request for work in the ledger, with what the user grants it, and returns
// its task. It is a call of intake.Register, intake.Resume or the like.
type Ask func(*repo.Repo, task.Grants) (*task.Task, error)

// Options say how Run gets work done.
type Options struct {
	Grants  task.Grants
	Names   []string      // the deliverables that are asked for, if not the whole task
	Timeout time.Duration // after which the work is halted, queue time included; 0 is none
	Detach  bool          // run in a background process, and return once that has taken over
	NoWait  bool          // fail, before anything is recorded, if no slot is free

	// Notify is told what the user should know before money is spent. It is called concurrently.
	Notify next.Notify
	// Watch, if set, is called when the work starts in this process, and its stop when that has ended.
	Watch func(task.ID) (stop func())
}

// Run calls ask, and then gets the work done. It returns the task as it then stands.
//
// A worker that fails is no error: the task says so. If ctx ends or time runs out, the work
// is halted and kept, and the task comes with that error. With no task there is nothing to report.
func Run(ctx context.Context, r *repo.Repo, ask Ask, o Options) (_ *task.Task, err error) {
	drive := supervisor.Options{Timeout: o.Timeout, Notify: o.Notify, Names: o.Names}
	if o.NoWait {
		if drive.Ticket, err = supervisor.Reserve(ctx, r, o.Grants.Flags); err != nil {
			return nil, err
		}
		defer drive.Ticket.Leave()
	}
	if !o.Detach {
		defer supervisor.Prefetch(ctx, r, o.Grants.Flags)()
	}
	t, err := ask(r, o.Grants)
	if err != nil {
		return nil, err
	}
	for _, advice := range t.Advice {
		o.Notify(advice)
	}
	if o.Detach {
		warnOfUnseen(ctx, r, t, o.Notify)
		if err := supervisor.Detach(r, t.ID, o.Timeout, o.Names...); err != nil {
			return nil, err
		}
		return t, nil
	}
	defer Tidy(r)
	if o.Watch != nil {
		defer o.Watch(t.ID)()
	}
	return supervisor.Drive(ctx, r, t.ID, drive)
}

// Start has work that is newly asked of t done in the background, by a process that outlives this one.
func Start(ctx context.Context, r *repo.Repo, t *task.Task, notify next.Notify) error {
	if _, err := supervisor.Continue(r, t); err != nil {
		return err
	}
	warnOfUnseen(ctx, r, t, notify)
	return nil
}

// warnOfUnseen names the uncommitted work that t's workers will not see, since a background process has no one to tell.
func warnOfUnseen(ctx context.Context, r *repo.Repo, t *task.Task, notify next.Notify) {
	for _, notice := range baseline.Unseen(ctx, r, t) {
		notify(notice.Text, notice.Actions...)
	}
}

// Supervise is the rest of Run in the background process. It closes answer once it has taken over.
func Supervise(ctx context.Context, r *repo.Repo, id task.ID, names []string, timeout time.Duration, answer io.WriteCloser) error {
	defer Tidy(r)
	return supervisor.Supervise(ctx, r, id, supervisor.Options{Timeout: timeout, Names: names}, answer)
}
