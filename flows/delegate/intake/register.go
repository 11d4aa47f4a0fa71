// Package intake records in the ledger what is asked for: a plan, its approval,
// a launch, a resumption. It starts nothing; package supervisor gets the work done.
package intake

import (
	"context"

	"git-dst/flows/repo"
	"git-dst/flows/route"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// Submission is a plan, or a brief, to register.
type Submission struct {
	Plan     plan.Plan // as plan.Read returns it
	Brief    *Brief    // in place of Plan
	Revises  task.ID   // the task whose plan this replaces, if any
	Revision string    // if set, that task's plan must be staged, and still this one
	PlanFile string    // where it was read from; a later plan from there is a revision
	Session  string    // the coordinating agent's; empty for a person
	Grants   task.Grants
	Direct   bool // like a brief, it is one concrete request, which no profile binds
	Launch   bool // also ask for its workers to start
}

// Register makes or revises a task. A plan that is registered already changes nothing.
func Register(ctx context.Context, r *repo.Repo, sub Submission) (*task.Task, error) {
	head, s, err := r.HeadAndSettings(ctx, sub.Grants.Flags)
	if err != nil {
		return nil, err
	}
	if sub.Brief != nil {
		if sub.Plan, err = sub.Brief.plan(s); err != nil {
			return nil, err
		}
	}
	if err := checkIncludes(ctx, r, s, sub); err != nil {
		return nil, err
	}
	sub.Plan.DefaultChecks(s.Checks)
	if sub.Launch {
		if err := checkMayStart(r, s); err != nil {
			return nil, err
		}
	}
	if err := r.Create(ctx); err != nil {
		return nil, err
	}
	router, err := route.New(ctx, r, head, sub.Plan, sub.Launch)
	if err != nil {
		return nil, err
	}
	var t *task.Task
	err = r.Ledger.Update(func(tx *ledger.Tx) (err error) {
		t, err = register(tx, r, s, sub, router)
		return err
	})
	return t, err
}

func register(tx *ledger.Tx, r *repo.Repo, s *settings.Settings, sub Submission, router *route.Router) (*task.Task, error) {
	var others []*task.Task
	if sub.Brief == nil {
		others = store.OpenIn(tx.Snapshot, r.Project.Worktree())
	}
	t, err := revised(tx, r, others, sub)
	if err != nil {
		return nil, err
	}
	if err := stage(t, &sub, s); err != nil {
		return nil, err
	}
	problems := revise(t, sub.Plan)
	if err := append(problems, overlaps(t, others)...).Err(); err != nil {
		return nil, err
	}
	t.Grants = t.Grants.With(sub.Grants)
	if t.ID != "" {
		tx.Say("%s: plan revised", t.ID)
	} else if err := store.Create(tx, t); err != nil {
		return nil, err
	} else {
		tx.Say("%s: planned: %s", t.ID, t.Title)
	}
	// A lone brief is one concrete task, which no profile binds.
	err = router.Assign(tx, t, s, sub.Session != "" && sub.Brief == nil && !sub.Direct)
	if err == nil && sub.Brief != nil && sub.Brief.BestOf != nil {
		err = route.Reserve(tx, t, s)
	}
	if err == nil && sub.Launch && !t.Staged() {
		err = launch(t, t.Deliverables, s)
	}
	if err != nil {
		return nil, err
	}
	return t, store.Save(tx, t)
}
