package maintain

import (
	"context"
	"errors"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/workspace"
)

// Remove deletes the results, logs and kept workspaces of the named deliverables, however
// recent, and cancels those that are still open. Of a damaged task it drops only the record.
func Remove(ctx context.Context, r *repo.Repo, names []string, dryRun bool) (c Collection, err error) {
	sel, err := r.ResolveToChange(names...)
	if errors.Is(err, ledger.ErrDamaged) && len(names) == 1 && !dryRun {
		if forgotten, forgetErr := store.Forget(r.Ledger, task.ID(names[0])); forgotten {
			return Collection{Forgotten: task.ID(names[0])}, forgetErr
		}
	}
	if err != nil {
		return c, err
	}
	stored := func(ref string) bool {
		id, _ := r.Ledger.ReadRef(ref) // a damaged one is left to expire
		return id != ""
	}
	var dirs []string
	remove := func(tx *ledger.Tx, t *task.Task) error {
		for _, d := range sel.Deliverables(t) {
			if d.In(task.Queued, task.Running) {
				return fault.Conflict.Errorf("%s is %s; nothing was removed", t.Ref(d), d.State).Next(next.Cancel.On(t.Ref(d)).Saying("first"))
			}
			for _, a := range d.Attempts {
				path := task.Path(t.ID, d.Name, a.N)
				if a.Kept != "" || stored(task.ResultRefs+path) || stored(task.LogRefs+path) {
					c.Expired = append(c.Expired, path)
				}
				dirs, a.Kept = append(dirs, transcript.Dir(r, t.ID, d.Name, a.N)), ""
			}
			if d.Open() {
				c.Cancelled = append(c.Cancelled, t.Ref(d))
				err = errors.Join(err, t.Judge(d, task.Verdict{Event: task.Cancel, Reason: "removed with gc"}))
			}
			if tx != nil {
				tx.Say("%s: removed", t.Ref(d))
			}
		}
		return err
	}
	if dryRun {
		err = remove(nil, sel.Task)
		return c, err
	}
	if _, err := r.Judge(sel.Task.ID, remove); err != nil {
		return c, err
	}
	var refs []string
	for _, path := range c.Expired {
		refs = append(refs, task.ResultRefs+path, task.LogRefs+path)
	}
	for _, dir := range dirs {
		err = errors.Join(err, workspace.RemoveAll(dir))
	}
	return c, errors.Join(err, r.Clone.DeleteRefs(ctx, refs))
}
