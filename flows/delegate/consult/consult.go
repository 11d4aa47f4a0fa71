// Package consult gives advice on a blocker from a model with no tools: once,
// then once more at a higher effort, and then no more. The count is in the ledger.
package consult

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
	"git-dst/isolate/worker/tool"
	"git-dst/routing/blocker"
	"git-dst/routing/role"
)

// Status is how a consult came out.
type Status string

// The statuses. Only Advised uses up a turn.
const (
	Advised            Status = "advised"
	EvaluationRequired Status = "evaluation-required"
	Exhausted          Status = "escalation-exhausted"
	Unavailable        Status = "unavailable"
)

// Result is the answer to a consult. Its advice is a model's text.
type Result struct {
	Status   Status          `json:"status"`
	Blocker  string          `json:"blocker"`
	Message  string          `json:"message"`          // what to do next
	Advice   string          `json:"advice,omitempty"` // the latest, also when there is no new one
	Provider string          `json:"provider,omitempty"`
	Model    string          `json:"model,omitempty"`
	Effort   provider.Effort `json:"effort,omitempty"`
	Spend    relay.Spend     `json:"spend,omitzero"`
}

// Trouble is the kind of failure that r amounts to, or nothing.
func (r Result) Trouble() fault.Kind {
	return map[Status]fault.Kind{EvaluationRequired: fault.BadInput, Exhausted: fault.Conflict, Unavailable: fault.Worker}[r.Status]
}

// Ask consults for the user or their agent. One consult has the cap of an attempt, and
// a work tree's consults in a UTC day that of a task. The role is brain unless one is named.
func Ask(ctx context.Context, r *repo.Repo, flags settings.Flags, name string, b Blocker) (Result, error) {
	s, err := r.Settings(ctx, flags)
	if err != nil {
		return Result{}, err
	}
	if err := s.CheckEnabled(); err != nil {
		return Result{}, err
	}
	advisor, err := models.For(s, plan.Deliverable{Role: cmp.Or(name, role.Brain)})
	if err != nil {
		return Result{}, err
	}
	payer := relay.Config{Budgets: []*relay.Budget{relay.NewBudget("consult", models.AttemptLimit(s), relay.Spend{})}}
	return Client{r, store.WorktreeFile(r.Project.Worktree()), advisor, payer, new(models.TaskLimit(s))}.Ask(ctx, b)
}

// Client is someone who consults.
type Client struct {
	Repo    *repo.Repo
	Name    string // blockers are counted apart for each
	Advisor models.Binding
	Payer   relay.Config // its budgets, and who is told of spending

	daily *relay.Limit // for a client that no task pays for
}

// Ask takes the blocker's next turn, if it has one.
func (c Client) Ask(ctx context.Context, b Blocker) (Result, error) {
	if !c.Advisor.Advisory() {
		return Result{}, fault.BadInput.Errorf("role %s is not advisory, so it cannot be consulted", c.Advisor.Role.Name).
			Next(next.Roles.On().Saying("to find one that is"))
	}
	if err := b.check(); err != nil {
		return Result{}, err
	}
	rec, release, err := c.open(ctx, blocker.Sign(b.Problem, b.Evidence))
	if err != nil {
		return Result{}, err
	}
	defer release()
	r, turn := Result{Blocker: rec.Signature.ID()}, len(rec.Advice)
	if turn > 0 {
		r.Advice = rec.Advice[turn-1]
	}
	switch {
	case turn > 1:
		r.Status, r.Message = Exhausted, "This blocker has had both its consults. Try another way, or take it to a person."
		return r, nil
	case turn == 1 && strings.TrimSpace(b.Evaluation) == "":
		r.Status, r.Message = EvaluationRequired, "This blocker has had its first advice. Try it, then consult again with an evaluation of what happened (--evaluation TEXT)."
		return r, nil
	}
	err = c.advise(ctx, c.payer(rec), b.prompt(r.Advice), turn, &r)
	switch {
	case err == nil:
		rec.Advice = append(rec.Advice, r.Advice)
		r.Status, r.Message = Advised, [...]string{"If it does not work, consult once more, with an evaluation (--evaluation TEXT).", "That was this blocker's last consult."}[turn]
	case fault.KindOf(err) == fault.Setup:
		return r, err
	default:
		r.Status, r.Advice, r.Message = Unavailable, "", "No advice was given, and no turn used: "+err.Error()+"."
		if c.daily != nil && errors.Is(err, relay.ErrCap) {
			r.Message += " The user can raise max_cost for one consult, or max_task_cost for a day's; for a model with no price, max_tokens."
		}
	}
	return r, cmp.Or(c.save(rec, string(r.Status), r.Spend), context.Cause(ctx))
}

// advise fills in r with the advice of a turn.
func (c Client) advise(ctx context.Context, payer relay.Config, prompt string, turn int, r *Result) error {
	advisor, err := c.Advisor.Escalated(ctx, turn)
	if err != nil {
		return err
	}
	r.Provider, r.Model, r.Effort = advisor.Provider.Name, advisor.Model, advisor.Effort
	outcome, spend, err := advisor.Advise(ctx, payer, advisor.Job(worker.Job{Brief: prompt}), nil)
	r.Advice, r.Spend = tool.Clip(outcome.Report, maxAdviceBytes), spend
	return err
}
