// Package supervisor decides which attempts run when. It claims the deliverables that package
// intake has asked for, queues them for a slot, stops them on request, recovers them after
// a crash, and can do all that in a background process. Package attempt does each run.
package supervisor

import (
	"cmp"
	"context"
	"sync"
	"time"

	"git-dst/flows/delegate/queue"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// Options are the choices of the process that drives a task.
type Options struct {
	Timeout time.Duration // queue time included; 0 is none
	Ticket  *queue.Ticket // from Reserve, for the first attempt
	Notify  next.Notify   // optional; called concurrently with what the user should know before money is spent
	Names   []string      // what was asked for, if not the whole task
	claimed func()        // in the background: called whenever the work is sure to be supervised
}

// Reserve takes a slot, or fails if none is free. The ticket must be left.
func Reserve(ctx context.Context, r *repo.Repo, flags settings.Flags) (*queue.Ticket, error) {
	s, err := r.Settings(ctx, flags)
	if err != nil {
		return nil, err
	}
	ticket, err := joinQueue(r)
	if err != nil {
		return nil, err
	}
	if err := ticket.Try(ctx, limitsOf(s)); err != nil {
		ticket.Leave()
		return nil, err
	}
	return ticket, nil
}

// Prefetch checks out HEAD while the caller registers the work that will start
// from it. Call stop before the process ends.
func Prefetch(ctx context.Context, r *repo.Repo, flags settings.Flags) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	if r.Exists() {
		working.Go(func() { // whatever fails here is met again, and reported, by the attempt
			head, s, err := r.CachedHeadAndSettings(ctx, flags)
			if err != nil || !s.Enabled || s.Dirty || r.Clone.Import(ctx, r.Site().Source(), head.Tree) != nil {
				return
			}
			if v, err := r.Views().Open(ctx, head.Tree, s.Policy(nil)); err == nil {
				v.Close()
			}
		})
	}
	return func() {
		cancel()
		working.Wait()
	}
}

// Drive runs what was asked of a task, in this process, and returns the task when no more
// can be done. If ctx ends or time runs out, that work is halted and kept. What other
// commands have asked for is theirs: Drive may wait for it, and never stops it.
func Drive(ctx context.Context, r *repo.Repo, id task.ID, o Options) (*task.Task, error) {
	if o.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.Timeout, fault.Deadline.Errorf("the time limit of %s passed", o.Timeout))
		defer cancel()
	}
	runErr := newSupervisor(r, id, o).run(ctx)
	t, err := store.Current(r.Ledger, id)
	return t, cmp.Or(runErr, err, context.Cause(ctx))
}
