package intake

import (
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/route"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task/plan"
	"git-dst/routing"
)

// Brief is a request for a task with one deliverable.
type Brief struct {
	Text       string
	Scope      []string
	Checks     []string
	Acceptance []string
	BestOf     *int // how many tries to make, as an experiment
}

func (b *Brief) plan(s *settings.Settings) (_ plan.Plan, err error) {
	planned := plan.Deliverable{Brief: b.Text, Kind: routing.Research, Scope: b.Scope, Checks: b.Checks, Acceptance: b.Acceptance}
	if s.MayWrite() {
		if planned.Kind = routing.Implementation; len(planned.Scope) == 0 {
			planned.Scope = plan.List{scope.Everything}
		}
	}
	if err := plan.CheckSize(b.Text, "the brief"); err != nil {
		return plan.Plan{}, err
	}
	p := plan.Plan{Deliverables: []plan.Deliverable{planned}}
	if problems := p.Complete(routing.Worker); len(problems) > 0 {
		return p, fault.BadInput.Errorf("%s", strings.ReplaceAll(strings.Join(problems, "; "), plan.Main+".", "")).Next(next.Help.On().Given("run"))
	}
	if b.BestOf != nil {
		p.Deliverables, err = route.Tries(p.Deliverables[0], *b.BestOf)
	}
	return p, err
}
