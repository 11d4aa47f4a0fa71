package intake

import (
	"cmp"
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// launch asks for those of some deliverables that are planned for a worker to start.
func launch(t *task.Task, some []*task.Deliverable, s *settings.Settings) error {
	if t.Staged() {
		return fault.Conflict.Errorf("the plan of %s waits for the user's approval; nothing was started.\nRun 'git dst plan --task %[1]s' to read it, then 'git dst approve %[1]s'", t.ID)
	}
	for _, work := range t.Ordered(some...) {
		if !work.Can(task.Launch) {
			continue
		}
		if err := cmp.Or(CheckAccess(work, s), t.Apply(work, task.Launch)); err != nil {
			return err
		}
	}
	return nil
}

// ask applies change, which asks for more work, to the selected deliverables,
// after giving them grants.
func ask(ctx context.Context, d *repo.Desk, sel task.Selection, grants task.Grants, change func(*ledger.Tx, *task.Task, *settings.Settings) error) (*task.Task, error) {
	_, s, err := d.Now(ctx, sel.Grants().With(grants).Flags)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(d.CheckOwns(sel.Task), s.CheckEnabled(), d.CheckIdle(), checkIncludes(ctx, d, s, Submission{Grants: grants})); err != nil {
		return nil, err
	}
	return d.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
		if err := sel.CheckSeen(t); err != nil {
			return err
		}
		t.Grant(grants, sel.Deliverables(t)...)
		return change(tx, t, s)
	})
}

// Launch asks for the selected deliverables of a registered task, and those they need, to start.
func Launch(ctx context.Context, d *repo.Desk, sel task.Selection, grants task.Grants) (*task.Task, error) {
	for _, need := range sel.Task.Ordered(sel.Deliverables(sel.Task)...) {
		if len(sel.Names) > 0 && need.Can(task.Launch) {
			sel.Names = append(slices.Clip(sel.Names), need.Name)
		}
	}
	return ask(ctx, d, sel, grants, func(tx *ledger.Tx, t *task.Task, s *settings.Settings) error {
		tx.Say("%s: launched", t.ID)
		return launch(t, sel.Deliverables(t), s)
	})
}

// Resume asks for the selected deliverables that were halted to go on.
func Resume(ctx context.Context, d *repo.Desk, sel task.Selection, grants task.Grants) (*task.Task, error) {
	return ask(ctx, d, sel, grants, func(tx *ledger.Tx, t *task.Task, _ *settings.Settings) error {
		selected := sel.Deliverables(t)
		if !slices.ContainsFunc(selected, func(work *task.Deliverable) bool { return work.In(task.Halted, task.Waiting) }) {
			return t.Check(selected[0], task.Resume)
		}
		for _, work := range selected {
			if work.Can(task.Resume) && t.Apply(work, task.Resume) == nil {
				tx.Say("%s: resumed", t.Ref(work))
			}
		}
		return nil
	})
}
