package attempt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/route/models"
	"git-dst/flows/task/plan"
	"git-dst/routing"
)

const planFormat = `You plan the brief for a team; you do none of the work. Study the repository, then end your report with the plan, as JSON in a fenced block:
{"title": "…", "deliverables": [
  {"id": "parser", "role": "worker", "brief": "…", "scope": ["parser/"], "acceptance": ["…"], "checks": ["go test ./parser"], "repairs": 2},
  {"id": "review", "role": "reviewer", "kind": "review", "brief": "…", "needs": ["parser"]}]}
- Use as few deliverables as the work allows. Each member starts afresh and knows only its own deliverable, so make each brief complete, with paths and names.
- scope is the paths or globs that it may change; without one it only reads and reports. Two that may change the same file must be ordered by needs.
- needs is the ids whose files and reports it starts from. The rest run at once.
- checks are this project's own commands, which must work offline. Give some to all work that changes files.
- A review judges what it needs. repairs, from 0 to %d, is how often findings or failed checks may send a deliverable back.
The roles are:
%s`

// planning returns what a planner must know besides its goal.
func (a *attempt) planning() string {
	text := fmt.Sprintf(planFormat, plan.MaxRepairs, roster(a.settings))
	if a.task.Staged() {
		text += "\nThe plan as it stands, with any edits of the user's:\n" + quote(string(a.task.Plan().TOML())) + "\n"
	}
	return text
}

// takePlan makes the plan in a planner's report its task's. It starts at once only
// if the user asked for no approval, and it needs nothing of them.
func (a *attempt) takePlan(ctx context.Context, report string) error {
	p, err := plan.Read(bytes.NewReader(document(report)), routing.Worker)
	if err != nil {
		return err
	}
	var given struct{ Title string } // Read has filled in a missing one
	if json.Unmarshal(document(report), &given) != nil || strings.TrimSpace(given.Title) == "" {
		p.Title = a.task.Title
	}
	p.Approval = a.task.Approval != nil || a.needsUser(ctx, p)
	sub := intake.Submission{Plan: p, Revises: a.task.ID, Grants: a.task.GrantsFor(a.deliverable), Launch: true}
	if a.task.Staged() { // so that no edit made meanwhile is lost
		sub.Revision = a.task.Revision()
	}
	_, err = intake.Register(ctx, a.repo, sub)
	return cmp.Or(context.Cause(ctx), err)
}

// needsUser reports whether a planner's plan wants access that was not given, or
// files that workers were not shown, or has a deliverable that cannot start.
func (a *attempt) needsUser(ctx context.Context, p plan.Plan) bool {
	wantsMore := func(d plan.Deliverable) bool { return d.Kind.Writes() && !a.settings.MayWrite() || len(d.Include) > 0 }
	return slices.ContainsFunc(p.Deliverables, wantsMore) || models.ConfirmAll(ctx, a.settings, p.Deliverables) != nil
}
