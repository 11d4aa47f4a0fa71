package team

import (
	"context"
	"strings"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
	"git-dst/routing/role"
)

// Goal is a request for a team.
type Goal struct {
	Text       string
	Unattended bool   // run the plan without approval
	Session    string // the coordinating agent's; empty for a person
	Grants     task.Grants
}

// Start registers a task whose planner proposes the rest of it. The caller then has a supervisor run it.
func Start(ctx context.Context, r *repo.Repo, g Goal) (*task.Task, error) {
	p, err := lone(plan.Deliverable{Brief: g.Text, Role: role.Planner}, "goal")
	if err != nil {
		return nil, err
	}
	p.Deliverables[0].ID, p.Approval = role.Planner, !g.Unattended
	return intake.Register(ctx, r, intake.Submission{Plan: p, Session: g.Session, Grants: g.Grants, Direct: true, Launch: true})
}

// Revise asks t's planner to change its plan. The caller then has a supervisor run it.
func Revise(ctx context.Context, r *repo.Repo, t *task.Task, changes string, grants task.Grants) (*task.Task, error) {
	switch {
	case !revisable(t):
		return nil, fault.Conflict.Errorf("%s has no planner at work; nothing was changed", t.ID).
			Next(next.Plan.On().With(next.Edit).Set(next.Task, string(t.ID)).Saying("if its plan is staged"), next.Team.On().Asking(next.Goal))
	case strings.TrimSpace(changes) == "":
		return nil, fault.BadInput.Errorf("the changes are missing").Next(next.Team.On().Set(next.Task, string(t.ID)).Asking(next.Changes))
	}
	return review.Reviewer{Repo: r, CallerStarts: true}.Rework(ctx, task.Selection{Task: t, Names: []string{t.Planner().Name}}, task.Verdict{Reason: changes}, grants)
}

func revisable(t *task.Task) bool { return t.Planner() != nil && t.Planner().Open() }

// Question is a request to one role.
type Question struct {
	Role    string      `json:"role"`
	Text    string      `json:"task"`
	Scope   []string    `json:"scope"` // what it may change, given access
	Checks  []string    `json:"checks"`
	Session string      `json:"-"`
	Grants  task.Grants `json:"-"`
}

// Ask registers a task for one role. The caller then has a supervisor run it.
// The role only reports, unless it has a scope or the user has just asked for writes.
func Ask(ctx context.Context, r *repo.Repo, q Question) (*task.Task, error) {
	if strings.TrimSpace(q.Role) == "" {
		return nil, fault.BadInput.Errorf("the role is missing").Next(next.Roles.On().Saying("to list them"))
	}
	if len(q.Scope) == 0 && q.Grants.Flags["access"] == string(settings.FullAccess) {
		q.Scope = []string{scope.Everything}
	}
	d := plan.Deliverable{Brief: q.Text, Role: q.Role, Scope: q.Scope, Checks: q.Checks}
	if len(q.Scope) > 0 {
		d.Kind = routing.Implementation
	}
	p, err := lone(d, "question")
	if err != nil {
		return nil, err
	}
	return intake.Register(ctx, r, intake.Submission{Plan: p, Session: q.Session, Grants: q.Grants, Direct: true, Launch: true})
}

// Answered closes an agent's question, if its role has answered and changed nothing, and reports whether it did.
func Answered(r *repo.Repo, t *task.Task) (bool, error) {
	if d := t.Deliverables[0]; d.State != task.Ready || d.Plan.Kind.Writes() {
		return false, nil
	}
	_, err := store.Update(r.Ledger, t.ID, func(tx *ledger.Tx, t *task.Task) error {
		tx.Say("%s: answered", t.ID)
		return t.Judge(t.Deliverables[0], task.Verdict{Event: task.Accept, By: t.Session, Routine: true})
	})
	return err == nil, err
}

// lone returns a plan of one deliverable, whose brief the user knows as what.
func lone(d plan.Deliverable, what string) (plan.Plan, error) {
	p := plan.Plan{Deliverables: []plan.Deliverable{d}}
	if strings.TrimSpace(d.Brief) == "" {
		return p, fault.BadInput.Errorf("the %s is missing", what).Next(next.Do("give it as an argument, or - for standard input"))
	} else if err := plan.CheckSize(d.Brief, "the "+what); err != nil {
		return p, err
	}
	err := p.Complete(routing.Worker).Err()
	return p, err
}
