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
func Halt(ctx context.Context, r *repo.Repo, sel task.Selection) (*task.Task, error) {
	return stop(ctx, r, sel, task.Verdict{Event: task.Halt})
}

// Cancel ends the selected deliverables, in whatever state. Their results stay readable.
func Cancel(ctx context.Context, r *repo.Repo, sel task.Selection, v task.Verdict) (*task.Task, error) {
	v.Event = task.Cancel
	return stop(ctx, r, sel, v)
}

// stop returns once the selected deliverables have stopped. What is running is
// halted by its supervisor, which first captures the work.
func stop(ctx context.Context, r *repo.Repo, sel task.Selection, v task.Verdict) (*task.Task, error) {
	for {
		var running []string
		t, err := r.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) (err error) {
			for _, d := range sel.Deliverables(t) {
				switch {
				case d.State == task.Running:
					d.Stop, running = v.Event, append(running, d.Name)
					tx.Say("%s: asked to %s", t.Ref(d), v.Event)
					continue
				case !d.Can(v.Event):
					continue
				case v.Event == task.Halt:
					err = cmp.Or(err, t.Apply(d, task.Halt))
				default:
					err = cmp.Or(err, t.Judge(d, v))
				}
				tx.Say("%s: %s", t.Ref(d), d.State)
			}
			return err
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
