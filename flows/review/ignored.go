package review

import (
	"context"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// takeIgnored returns an attempt's result with the wanted ones of its ignored files, and the others.
func takeIgnored(r *repo.Repo, a *task.Attempt, wanted func(file string) bool) (object.ID, object.Edits, error) {
	files, err := object.Diff(r.Clone.Objects, "", a.IgnoredTree)
	if err != nil {
		return "", nil, err
	}
	taken, left := object.Edits{}, object.Edits{}
	for _, file := range files {
		if wanted(file.Path) {
			taken[file.Path] = file.New
		} else {
			left[file.Path] = file.New
		}
	}
	tree, err := object.Edit(r.Clone.Objects, a.Tree, taken)
	return tree, left, err
}

// Amendment is how a result changes when the user takes some of its ignored files.
type Amendment struct {
	Taken  []string          `json:"taken"`
	Result object.ID         `json:"result"` // a child of the baseline, like the one that it replaces
	Tree   object.ID         `json:"tree"`
	Stat   clone.Stat        `json:"stat"`
	Left   task.IgnoredFiles `json:"left"`
}

// amendment returns what the options take of the ignored files beside d's result, or nil if nothing.
func (a *accepter) amendment(ctx context.Context, d *task.Deliverable) (*Amendment, error) {
	var m Amendment
	result := d.Result()
	tree, left, err := takeIgnored(a.repo, result, func(file string) bool {
		wanted := scope.Scope(a.Allow).Covers(file) || a.Ignored && d.Plan.Writable().Covers(file)
		if wanted {
			m.Taken = append(m.Taken, file)
		}
		return wanted
	})
	if err != nil || len(m.Taken) == 0 {
		return nil, err
	}
	m.Tree = tree
	if m.Left, err = task.KeepIgnored(a.repo.Clone.Objects, left); err != nil {
		return nil, err
	}
	if m.Stat, err = a.repo.Clone.Stat(ctx, result.Baseline.Tree, tree); err != nil {
		return nil, err
	}
	m.Result, err = task.WriteResult(a.repo.Clone.Objects, a.task, d, result, tree)
	return &m, err
}

// applyTo makes result the amended one, with the checks that have run on that, if any.
func (m *Amendment) applyTo(result *task.Attempt, checks *task.Checks) {
	result.Result, result.Tree, result.Stat, result.IgnoredFiles, result.Checks = m.Result, m.Tree, m.Stat, m.Left, checks
}

// recordAmendment makes the ledger's result the one that landed.
func recordAmendment(r *repo.Repo, tx *ledger.Tx, t *task.Task, l Landed) error {
	d := t.Get(l.Name)
	result := d.Attempts[l.Attempt-1]
	l.Amendment.applyTo(result, l.Checks)
	tx.SetRef(task.AcceptedRefs+task.Path(t.ID, l.Name, l.Attempt)+"-base", l.Base) // it may be the tree that is replaced, and the pending record needs it
	logs := transcript.Files{}
	logs.SetIgnored(result.IgnoredTree)
	if err := logs.Save(r, tx, task.Path(t.ID, l.Name, l.Attempt)); err != nil {
		return err
	}
	return attempt.Publish(r, tx, t, d, result)
}

// narrow makes ignored files that are taken late the whole change, until they are committed. The rest
// of the result was committed or discarded before, and must not undo what the user has done to it.
func (a *accepter) narrow(ctx context.Context, in *incoming, pending bool) (err error) {
	switch {
	case pending && in.pendingBase != "":
		in.Base = in.pendingBase
	case in.deliverable.State == task.Accepted && in.Amendment != nil:
		in.Base = in.deliverable.Result().Tree
	default:
		return nil
	}
	if in.Files, err = a.repo.Clone.Changed(in.Base, in.result.Tree); err != nil {
		return err
	}
	stat, err := a.repo.Clone.Stat(ctx, in.Base, in.result.Tree)
	in.FileCount = stat.Files
	return err
}

// mergeTaken adds to onto just the ignored files that are taken. It is for a result
// that still awaits its commit, and whose other files later results have changed.
func (a *accepter) mergeTaken(ctx context.Context, in *incoming, onto object.ID) (object.ID, []string, error) {
	without, err := object.Pick(a.repo.Clone.Objects, in.Result, in.Base, in.Amendment.Taken)
	if err != nil {
		return "", nil, err
	}
	return a.repo.Clone.Merge(ctx, without, onto, in.Result)
}
