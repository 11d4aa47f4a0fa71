package intake

import (
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/ledger"
)

// launch asks for those of some deliverables that are planned for a worker to start.
func launch(t *task.Task, some []*task.Deliverable, s *settings.Settings) error {
	if t.Staged() {
		return fault.Conflict.Errorf("the plan of %s waits for the user's approval; nothing was started", t.ID).
			Next(next.Plan.On().Set(next.Task, string(t.ID)).Saying("to read it"), next.Approve.On(string(t.ID)).Then())
	}
	for _, d := range t.Ordered(some...) {
		if !d.Can(task.Launch) {
			continue
		}
		if err := CheckAccess(d, s); err != nil {
			return err
		}
		if err := t.Apply(d, task.Launch); err != nil {
			return err
		}
	}
	return nil
}

// Ask applies change, which asks for more work, to the selected deliverables,
// after giving them grants.
func Ask(ctx context.Context, r *repo.Repo, sel task.Selection, grants task.Grants, change func(*ledger.Tx, *task.Task, *settings.Settings) error) (*task.Task, error) {
	_, s, err := r.HeadAndSettings(ctx, sel.Grants().With(grants).Flags)
	if err != nil {
		return nil, err
	}
	if err := r.CheckOwns(sel.Task); err != nil {
		return nil, err
	}
	if err := checkMayStart(r, s); err != nil {
		return nil, err
	}
	if err := checkIncludes(ctx, r, s, Submission{Grants: grants}); err != nil {
		return nil, err
	}
	return r.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
		if err := sel.CheckSeen(t); err != nil {
			return err
		}
		t.Grant(grants, sel.Deliverables(t)...)
		return change(tx, t, s)
	})
}

// Launch asks for the selected deliverables of a registered task, and those they need, to start.
func Launch(ctx context.Context, r *repo.Repo, sel task.Selection, grants task.Grants) (*task.Task, error) {
	for _, need := range sel.Task.Ordered(sel.Deliverables(sel.Task)...) {
		if len(sel.Names) > 0 && need.Can(task.Launch) {
			sel.Names = append(slices.Clip(sel.Names), need.Name)
		}
	}
	return Ask(ctx, r, sel, grants, func(tx *ledger.Tx, t *task.Task, s *settings.Settings) error {
		tx.Say("%s: launched", t.ID)
		return launch(t, sel.Deliverables(t), s)
	})
}

// Resume asks for the selected deliverables that were halted to go on.
func Resume(ctx context.Context, r *repo.Repo, sel task.Selection, grants task.Grants) (*task.Task, error) {
	return Ask(ctx, r, sel, grants, func(tx *ledger.Tx, t *task.Task, _ *settings.Settings) error {
		selected := sel.Deliverables(t)
		if !slices.ContainsFunc(selected, func(d *task.Deliverable) bool { return d.In(task.Halted, task.Waiting) }) {
			return standing.Check(t, selected[0], task.Resume)
		}
		for _, d := range selected {
			if d.Can(task.Resume) && t.Apply(d, task.Resume) == nil {
				tx.Say("%s: resumed", t.Ref(d))
			}
		}
		return nil
	})
}
