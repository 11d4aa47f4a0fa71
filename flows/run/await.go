package run

import (
	"context"
	"slices"
	"time"

	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/task"
)

// Await waits for the selected deliverables to finish: all of them, or the
// first. It returns the task and the names of those that finished meanwhile,
// or of all that were selected if nothing was running. The work is never stopped.
func Await(ctx context.Context, d *desk.Desk, sel task.Selection, first bool, timeout time.Duration) (*task.Task, []string, error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fault.Deadline.Errorf("%s is still running after %s.\nRun 'git dst wait %[1]s' to keep waiting", sel.Task.ID, timeout))
		defer cancel()
	}
	active := func(work *task.Deliverable) bool {
		return work != nil && work.In(task.Waiting, task.Queued, task.Running)
	}
	idle := !Supervised(d, sel.Task.ID) && !sel.Task.Any(task.Queued, task.Running)
	var awaited, all []string
	for _, work := range sel.Deliverables(sel.Task) {
		if all = append(all, work.Name); active(work) {
			awaited = append(awaited, work.Name)
		}
	}
	if idle || len(awaited) == 0 {
		return sel.Task, all, nil
	}
	finished := func(t *task.Task) []string {
		return slices.DeleteFunc(slices.Clone(awaited), func(name string) bool { return active(t.Get(name)) })
	}
	enough := func(t *task.Task) bool {
		n := len(finished(t))
		return n == len(awaited) || first && n > 0
	}
	t, err := Wait(ctx, d, sel.Task.ID, enough)
	switch {
	case t == nil:
		return nil, nil, err
	case err == nil && !enough(t): // the rest is blocked, which is news too
		return t, awaited, nil
	}
	return t, finished(t), err
}
