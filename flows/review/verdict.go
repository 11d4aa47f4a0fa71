package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/ledger"
)

// Reject turns the selected results down. They stay readable, and can be reworked.
func (rv Reviewer) Reject(sel task.Selection, v task.Verdict) (*task.Task, error) {
	v.Event = task.Reject
	return rv.thenStart(judge(rv.Repo, sel, v, func(*task.Deliverable) bool { return true }))
}

// Cancel ends the selected deliverables in whatever state, once any worker has stopped. Their results stay readable.
func (rv Reviewer) Cancel(ctx context.Context, sel task.Selection, v task.Verdict) (*task.Task, error) {
	v.Event = task.Cancel
	return rv.thenStart(supervisor.Stop(ctx, rv.Repo, sel, v.Event, func(t *task.Task, d *task.Deliverable) error { return t.Judge(d, v) }))
}

// Restore takes back the rejection of the deliverables that were named, or of those in a task that it can.
func (rv Reviewer) Restore(sel task.Selection) (*task.Task, error) {
	return rv.thenStart(rv.Repo.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
		selected := sel.Deliverables(t)
		if some := slices.DeleteFunc(slices.Clone(selected), func(d *task.Deliverable) bool { return !d.Can(task.Restore) }); !sel.Exact() && len(some) > 0 {
			selected = some
		}
		for _, d := range selected {
			if err := standing.Check(t, d, task.Restore); err != nil {
				return err
			}
			if err := t.Restore(d); err != nil {
				return err
			}
			if err := rv.Repo.CheckStored(t, d, d.Last()); err != nil {
				return err
			}
			tx.Say("%s: its rejection is undone", t.Ref(d))
		}
		return nil
	}))
}

// OwnFiles returns those of some uncommitted files that only the agent of a session has changed.
type OwnFiles func(r *repo.Repo, session string, files []string) ([]string, error)

// Done completes work that no worker did. Of a whole task it completes only
// what was never a worker's. An agent gets a receipt for its own files.
func (rv Reviewer) Done(sel task.Selection, v task.Verdict, own OwnFiles) (*task.Task, error) {
	v.Event = task.Done
	if _, err := sel.One(); err != nil && v.Cost != nil {
		return nil, fmt.Errorf("a cost is that of one deliverable, and %w", err)
	}
	t, err := judge(rv.Repo, sel, v, func(d *task.Deliverable) bool { return !d.ByWorker() && d.Open() })
	if err != nil {
		return nil, err
	}
	receiptErr := keepDone(rv.Repo, sel.Task, t, own)
	startErr := rv.start(t) // the verdict stands, with a receipt or without
	return t, cmp.Or(receiptErr, startErr)
}

// judge gives a verdict on the deliverables that were named, or on those of a task that it suits.
func judge(r *repo.Repo, sel task.Selection, v task.Verdict, suits func(*task.Deliverable) bool) (*task.Task, error) {
	return r.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
		if err := sel.CheckSeen(t); err != nil {
			return err
		}
		judged := false
		for _, d := range sel.Deliverables(t) {
			if !sel.Exact() && (!d.Can(v.Event) || !suits(d)) {
				continue
			}
			if err := standing.CheckNotProposal(t, d); err != nil {
				return err
			}
			if err := standing.Check(t, d, v.Event); err != nil {
				return err
			}
			if err := t.Judge(d, v); err != nil {
				return err
			}
			tx.Say("%s: %s", t.Ref(d), v.Event)
			judged = true
		}
		if !judged {
			return fault.Conflict.Errorf("'%s' applies to nothing in %s as a whole; nothing was changed", v.Event, t.ID).
				Next(next.Status.On(string(t.ID)), next.Do("name a deliverable").Then())
		}
		return nil
	})
}
