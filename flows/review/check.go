package review

import (
	"context"
	"slices"
	"strings"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// Checked is the outcome of checking one result.
type Checked struct {
	Ref    string       `json:"id"`
	Checks *task.Checks `json:"checks"`
	Output string       `json:"output"`
}

// Check runs the selected results' checks again, with no model, and records
// the outcome. Any commands first take the place of the one selected deliverable's checks.
// Checks that now pass may unblock work.
func (rv Reviewer) Check(ctx context.Context, sel task.Selection, commands []string) ([]Checked, error) {
	all, err := checkAll(ctx, rv.Repo, sel, commands)
	if err != nil {
		return nil, err
	}
	_, err = rv.thenStart(store.Current(rv.Repo.Ledger, sel.Task.ID))
	return all, err
}

func checkAll(ctx context.Context, r *repo.Repo, sel task.Selection, commands []string) (all []Checked, err error) {
	if len(commands) > 0 {
		if sel.Task, err = replaceChecks(r, sel, commands); err != nil {
			return nil, err
		}
	}
	s, err := r.Settings(ctx, sel.Grants().Flags)
	if err != nil {
		return nil, err
	}
	checker := environment.NewChecker(ctx, r)
	defer checker.Close()
	for _, d := range sel.Deliverables(sel.Task) {
		a, err := resultOf(r, sel, d)
		if err == nil && (len(d.Plan.Checks) == 0 || d.State == task.Running) {
			err = fault.NotFound.Errorf("%s has no checks, or is running", sel.Task.Ref(d)).
				Next(next.Check.On(sel.Task.Ref(d)).Set(next.CheckCommand, "COMMAND").Saying("to give it one"))
		}
		if err != nil && sel.Exact() {
			return nil, err
		} else if err != nil {
			continue
		}
		req, err := attempt.CheckRequest(r, s, d, a)
		if err != nil {
			return all, err
		}
		checks, output, err := checker.Check(ctx, s, req, a.Baseline.Tree)
		if err != nil {
			return all, err
		}
		if err := recordChecks(r, sel.Task.ID, d.Name, a.N, checks, output); err != nil {
			return all, err
		}
		all = append(all, Checked{sel.Task.Ref(d), checks, string(output)})
	}
	if len(all) == 0 {
		return nil, fault.NotFound.Errorf("%s has no result with checks", sel.Task.ID).Next(next.Status.On(string(sel.Task.ID)))
	}
	return all, nil
}

func replaceChecks(r *repo.Repo, sel task.Selection, commands []string) (*task.Task, error) {
	named, err := sel.One()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(commands, func(command string) bool { return strings.TrimSpace(command) == "" }) {
		return nil, fault.BadInput.Errorf("a check is blank; nothing was changed").Next(next.Do("give --check a shell command"))
	}
	return r.Judge(sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
		d := t.Get(named.Name)
		if d.Result() == nil || !d.Can(task.Reject) {
			return fault.Conflict.Errorf("%s has no result that awaits a verdict; nothing was changed", t.Ref(d)).Next(next.Status.On(string(t.ID)))
		}
		tx.Say("%s: checks replaced", t.Ref(d))
		d.FormerChecks = append(d.FormerChecks, d.Plan.Checks...)
		d.Plan.Checks, d.Result().Checks = commands, nil // the old outcome says nothing of these
		return nil
	})
}

func recordChecks(r *repo.Repo, id task.ID, name string, n int, checks *task.Checks, output []byte) error {
	logs := transcript.Files{}
	if err := logs.Add(r, transcript.CheckOutput, output); err != nil {
		return err
	}
	_, err := store.Update(r.Ledger, id, func(tx *ledger.Tx, t *task.Task) error {
		d := t.Get(name)
		if d.State == task.Accepted {
			return nil // the record says what was known at the verdict
		}
		if n == len(d.Attempts) && t.Apply(d, task.Checked) == nil {
			d.Last().Failure = nil
		}
		d.Attempts[n-1].Checks = checks
		tx.Say("%s: checks %s", t.Ref(d), checks.Outcome())
		if err := logs.Save(r, tx, task.Path(id, name, n)); err != nil {
			return err
		}
		return attempt.Publish(r, tx, t, d, d.Attempts[n-1])
	})
	return err
}
