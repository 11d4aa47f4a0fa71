package plan

import (
	"strings"

	"git-dst/isolate/provider"
	"git-dst/routing"
	"git-dst/routing/role"
)

// MaxRepairs is the most that a deliverable's repairs may be.
const MaxRepairs = 5

// Plans reports whether d's report is the rest of its task's plan.
func (d Deliverable) Plans() bool { return d.Role == role.Planner && d.ID == role.Planner }

// Reviews reports whether d gives a verdict on the deliverables that it needs.
func (d Deliverable) Reviews() bool { return d.Kind == routing.Review && len(d.Needs) > 0 }

// completeTeam checks the fields that serve teams. The settings say which roles there are.
func (d *Deliverable) completeTeam(problems *Problems) {
	if d.Role = routing.Keyword(d.Role); d.Role == role.Reviewer && d.Kind == "" {
		d.Kind = routing.Review
	}
	if d.Model = strings.TrimSpace(d.Model); d.Model != "" && d.Role == "" {
		d.Role = role.Worker // only a role's model is checked against the catalog
	}
	if d.ID == role.Planner && d.Role == role.Planner {
		problems.add(d.ID+".id", "is kept for a team's planner; use another")
	}
	if d.Repairs < 0 || d.Repairs > MaxRepairs {
		problems.add(d.ID+".repairs", "must be from 0 to %d", MaxRepairs)
	}
}

// completeEffort leaves a role's effort as it is written: only its model's own list can judge it.
func (d *Deliverable) completeEffort(problems *Problems) {
	const auto = "auto" // no choice
	if level := routing.Keyword(string(d.Effort)); d.Role != "" && level != auto && role.ValidName(level) {
		d.Effort = provider.Effort(level)
		return
	}
	choose(d.ID+".effort", &d.Effort, "", append(provider.Efforts(), auto), problems)
	if d.Effort == auto {
		d.Effort = ""
	}
}
