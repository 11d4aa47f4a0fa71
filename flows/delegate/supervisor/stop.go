package supervisor

import (
	"context"
	"slices"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// Halt stops the selected deliverables, keeping what their workers have written.
func Halt(ctx context.Context, r *repo.Repo, sel task.Selection) (*task.Task, error) {
	return Stop(ctx, r, sel, task.Halt, func(t *task.Task, d *task.Deliverable) error { return t.Apply(d, task.Halt) })
}

// Stop halts or cancels the selected deliverables, and returns once they have stopped. What is running is
// first halted by its supervisor, which captures the work. Apply makes the event happen to one that is not running.
func Stop(ctx context.Context, r *repo.Repo, sel task.Selection, event task.Event, apply func(*task.Task, *task.Deliverable) error) (*task.Task, error) {
	for {
		var running []string
		t, err := r.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
			for _, d := range sel.Deliverables(t) {
				if d.State == task.Running {
					d.Stop, running = event, append(running, d.Name)
					tx.Say("%s: asked to %s", t.Ref(d), event)
				} else if d.Can(event) {
					if err := apply(t, d); err != nil {
						return err
					}
					tx.Say("%s: %s", t.Ref(d), d.State)
				}
			}
			return nil
		})
		if err != nil || len(running) == 0 {
			return t, err
		}
		stopped := func(t *task.Task) bool {
			return !slices.ContainsFunc(running, func(name string) bool { return t.Get(name).Stop != "" })
		}
		if _, err := Wait(ctx, r, t.ID, stopped); err != nil {
			return t, err
		}
	}
}
