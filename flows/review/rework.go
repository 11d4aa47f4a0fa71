package review

import (
	"context"
	"strings"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/ledger"
)

// Rework asks for another attempt at one deliverable, from its last result and
// conversation, on today's baseline. The verdict's reason is the feedback.
// If the deliverable is running, its worker gets that at its next step instead.
// A whole task, with no feedback, means each of its deliverables that failed or is stale.
func (rv Reviewer) Rework(ctx context.Context, sel task.Selection, v task.Verdict, grants task.Grants) (*task.Task, error) {
	v.Event, v.Reason = task.Rework, strings.TrimSpace(v.Reason)
	if !sel.Exact() && v.Reason == "" {
		for _, d := range sel.Task.Deliverables {
			if d.State == task.Failed || sel.Task.Stale(d) {
				sel.Names = append(sel.Names, d.Name)
			}
		}
		if len(sel.Names) > 0 {
			return rv.reworkAll(ctx, sel, v, grants)
		}
	}
	d, err := sel.One()
	if err != nil {
		return nil, err
	}
	if grants.Flags["access"] == string(settings.FullAccess) && !d.Plan.Kind.Writes() && !d.Plan.Plans() && len(sel.Task.Deliverables) == 1 {
		return nil, fault.BadInput.Errorf("%s only reports, and -w cannot change that", sel.Task.Ref(d)).
			Next(next.Run.On().With(next.Write).Asking(next.Brief).Saying("to start a task that writes"))
	}
	return rv.reworkAll(ctx, sel, v, grants)
}

func (rv Reviewer) reworkAll(ctx context.Context, sel task.Selection, v task.Verdict, grants task.Grants) (*task.Task, error) {
	return rv.thenStart(intake.Ask(ctx, rv.Repo, sel, grants, func(tx *ledger.Tx, t *task.Task, s *settings.Settings) error {
		for _, d := range sel.Deliverables(t) {
			if err := rv.reworkOne(tx, t, d, v, s); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (rv Reviewer) reworkOne(tx *ledger.Tx, t *task.Task, d *task.Deliverable, v task.Verdict, s *settings.Settings) error {
	if last := d.Result(); last != nil {
		if err := rv.Repo.CheckStored(t, d, last); err != nil {
			return err
		}
	}
	if d.State == task.Running && v.Reason != "" {
		tx.Say("%s: told", t.Ref(d))
		return intake.Tell(t, d, v.Reason, s)
	}
	if err := intake.CheckAccess(d, s); err != nil {
		return err
	}
	if err := standing.Check(t, d, task.Rework); err != nil {
		return err
	}
	tx.Say("%s: rework", t.Ref(d))
	// Feedback that no worker has seen yet still stands.
	d.Feedback = strings.TrimSpace(d.Feedback + "\n\n" + v.Reason)
	return t.Judge(d, v)
}
