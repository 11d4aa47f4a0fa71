// Package team starts a team from a goal, puts a question to one role, and lets
// the user read, change or discard a plan before it spends anything.
package team

import (
	"context"
	"io"
	"strings"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/flows/route/models"
	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
	"git-dst/routing/money"
)

// Proposal is a staged plan, with all that approving it would allow. Its plan may be a model's text.
type Proposal struct {
	Task     task.ID   `json:"task"`
	Revision string    `json:"revision"` // for Replace, Discard and intake.Approve
	Plan     plan.Plan `json:"plan"`
	Members  []Member  `json:"members"` // one for each of the plan's deliverables

	Revisable   bool `json:"revisable"`    // it has a planner; see Revise
	NeedsAccess bool `json:"needs_access"` // it changes files, which only the user can allow

	Spent       status.Spend `json:"spent"`
	MaxCost     money.Amount `json:"max_cost_micros"` // of an attempt
	MaxTaskCost money.Amount `json:"max_task_cost_micros"`
	MaxTokens   int64        `json:"max_task_tokens,omitempty"` // if some model has no price
}

// Member is who would do a deliverable. It is empty for work that is not a worker's.
type Member struct {
	Provider string          `json:"provider,omitempty"`
	Model    string          `json:"model,omitempty"`
	Effort   provider.Effort `json:"effort,omitempty"`
	Runtime  worker.Runtime  `json:"runtime,omitempty"`
	Problem  string          `json:"problem,omitempty"` // why it cannot run
}

// Read returns t's staged plan.
func Read(ctx context.Context, r *repo.Repo, t *task.Task) (Proposal, error) {
	s, err := r.Settings(ctx, t.Grants.Flags)
	if err != nil {
		return Proposal{}, err
	}
	if err := intake.CheckStaged(t, ""); err != nil {
		return Proposal{}, err
	}
	p := Proposal{
		Task: t.ID, Revision: t.Revision(), Plan: t.Plan(), Revisable: revisable(t),
		Spent: status.Spend{Spend: t.Spend()}, MaxCost: s.MaxCost, MaxTaskCost: s.MaxTaskCost,
	}
	for _, planned := range p.Plan.Deliverables {
		var m Member
		if d := t.Get(planned.ID); d.ByWorker() {
			b, err := models.For(s, planned)
			if err == nil {
				err = b.CheckPrice()
			}
			m = Member{Provider: b.Provider.Name, Model: b.Model, Effort: b.Effort, Runtime: b.Runtime}
			if err != nil {
				m.Problem = err.Error()
			}
			if _, unpriced := b.UnpricedNotice(); unpriced {
				p.MaxTokens = models.TaskLimit(s).Tokens
			}
			p.NeedsAccess = p.NeedsAccess || d.Can(task.Launch) && planned.Kind.Writes() && !s.MayWrite()
		}
		p.Members = append(p.Members, m)
	}
	return p, nil
}

// Replace gives a staged task another plan, in TOML or JSON, if its plan is still that revision.
func Replace(ctx context.Context, r *repo.Repo, t *task.Task, revision string, text io.Reader) (*task.Task, error) {
	if strings.TrimSpace(revision) == "" {
		return nil, fault.BadInput.Errorf("the revision that the new plan replaces is missing").
			Next(next.Plan.On().Set(next.Task, string(t.ID)).Saying("to see it"))
	}
	p, err := plan.ReadFrom(text, "")
	if err != nil {
		return nil, err
	}
	return intake.Register(ctx, r, intake.Submission{Plan: p, Revises: t.ID, Revision: revision, Grants: t.Grants})
}

// Discard cancels what a staged plan has not started. An empty revision means the present one.
func Discard(ctx context.Context, r *repo.Repo, t *task.Task, revision string) (*task.Task, error) {
	verdict := task.Verdict{Event: task.Cancel, Reason: "the plan was discarded"}
	if planner := t.Planner(); planner != nil { // or it might stage another
		if err := intake.CheckStaged(t, revision); err != nil {
			return nil, err
		}
		reviewer := review.Reviewer{Repo: r, CallerStarts: true} // nothing of a discarded plan is to start
		if _, err := reviewer.Cancel(ctx, task.Selection{Task: t, Names: []string{planner.Name}}, verdict); err != nil {
			return nil, err
		}
		revision = ""
	}
	return store.Update(r.Ledger, t.ID, func(tx *ledger.Tx, t *task.Task) error {
		if err := intake.CheckStaged(t, revision); err != nil {
			return err
		}
		for _, d := range t.Deliverables {
			if d.State != task.Planned {
				continue
			}
			if err := t.Judge(d, verdict); err != nil {
				return err
			}
		}
		tx.Say("%s: plan discarded", t.ID)
		return nil
	})
}
