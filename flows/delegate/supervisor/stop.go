package supervisor

import (
	"cmp"
	"context"
	"slices"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// Halt stops the selected deliverables, keeping what their workers have written.
func Halt(ctx context.Context, d *repo.Desk, sel task.Selection) (*task.Task, error) {
	return stop(ctx, d, sel, task.Verdict{Event: task.Halt})
}

// Cancel ends the selected deliverables, in whatever state. Their results stay readable.
func Cancel(ctx context.Context, d *repo.Desk, sel task.Selection, v task.Verdict) (*task.Task, error) {
	v.Event = task.Cancel
	return stop(ctx, d, sel, v)
}

// stop returns once the selected deliverables have stopped. What is running is
// halted by its supervisor, which first captures the work.
func stop(ctx context.Context, d *repo.Desk, sel task.Selection, v task.Verdict) (*task.Task, error) {
	for {
		var running []string
		t, err := d.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) (err error) {
			for _, work := range sel.Deliverables(t) {
				switch {
				case work.State == task.Running:
					work.Stop, running = v.Event, append(running, work.Name)
					tx.Say("%s: asked to %s", t.Ref(work), v.Event)
					continue
				case !work.Can(v.Event):
					continue
				case v.Event == task.Halt:
					err = cmp.Or(err, t.Apply(work, task.Halt))
				default:
					err = cmp.Or(err, t.Judge(work, v))
				}
				tx.Say("%s: %s", t.Ref(work), work.State)
			}
			return err
		})
		if err != nil || len(running) == 0 {
			return t, err
		}
		stopped := func(t *task.Task) bool {
			return !slices.ContainsFunc(running, func(name string) bool { return t.Get(name).Stop != "" })
		}
		if _, err := Wait(ctx, d, t.ID, stopped); err != nil {
			return t, err
		}
	}
}
