package route

import (
	"cmp"
	"fmt"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/routing"
)

// checkProfile refuses a coordinator's plan that breaks the user's profile. Once any
// of it has started, what is unchanged stays valid whatever the profile becomes.
func checkProfile(t *task.Task, p routing.Policy, unchanged map[string]bool) error {
	underWay, recorded := slices.ContainsFunc(t.Deliverables, (*task.Deliverable).Started), obstacles(t)
	whole := routing.Plan{Exempt: t.Classification == plan.Small}
	for _, d := range t.Deliverables {
		whole.Deliverables = append(whole.Deliverables, routing.Deliverable{
			ID: d.Name, Kind: d.Plan.Kind, Requested: d.Plan.Executor, Resolved: d.Executor,
			Started: d.Started() || underWay && unchanged[d.Name], Cancelled: d.State == task.Cancelled,
			Sensitive: d.Plan.Sensitive, Retention: d.Plan.Retention, Recorded: recorded,
		})
	}
	var problems plan.Problems
	for _, v := range whole.Violations(p) {
		problems = append(problems, fmt.Sprintf("%s: %s (%s). %s", cmp.Or(v.ID, "deliverables"), v.Message, v.Code, nextStep(v.Reason)))
	}
	return problems.Err()
}

// obstacles returns the grounds for retention that t's attempts have met.
func obstacles(t *task.Task) (codes []routing.RetentionCode) {
	for _, d := range t.Deliverables {
		for _, a := range d.Attempts {
			switch f := a.Failure; {
			case f == nil:
			case f.Missing != "":
				codes = append(codes, routing.DependencyUnavailable)
			case f.Cause == task.Environment: // preparation probes all three
				codes = append(codes, routing.RunnerUnavailable, routing.DependencyUnavailable, routing.EnvironmentIncompatible)
			case f.Kind == fault.Worker && a.Spend.Usage.Total() == 0:
				codes = append(codes, routing.RunnerUnavailable)
			}
		}
	}
	return codes
}
