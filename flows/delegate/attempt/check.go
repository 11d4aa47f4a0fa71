package attempt

import (
	"context"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
)

// check runs the deliverable's checks on a captured result, and returns their outcome and output.
func (a *attempt) check(ctx context.Context, checker *environment.Checker, captured task.Attempt) (*task.Checks, []byte, error) {
	req, err := CheckRequest(a.repo, a.settings, a.deliverable, &captured)
	if err != nil {
		return nil, nil, err
	}
	return checker.Check(ctx, a.settings, req, captured.Baseline.Tree)
}

// CheckRequest describes the environment in which an attempt's result is checked.
func CheckRequest(r *repo.Repo, s *settings.Settings, d *task.Deliverable, a *task.Attempt) (environment.Request, error) {
	known, err := baseline.KnownIn(r, s, d, a)
	return environment.Request{Tree: a.Tree, Known: known, Commands: d.Plan.Checks}, err
}
