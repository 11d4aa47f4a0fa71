package review

import (
	"context"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/isolate/sandbox"
)

// Command is a program to run in a sandbox, with its streams.
type Command = sandbox.Command

// Explore runs a command in the sandbox that checks get, on the selected
// result, and returns its exit status. What it changes is discarded.
func Explore(ctx context.Context, r *repo.Repo, sel task.Selection, command Command) (int, error) {
	d, a, err := oneResult(r, sel)
	if err != nil {
		return 0, err
	}
	s, err := r.Settings(ctx, sel.Grants().Flags)
	if err != nil {
		return 0, err
	}
	req, err := attempt.CheckRequest(r, s, d, a)
	if err != nil {
		return 0, err
	}
	e, err := environment.Open(ctx, r, s, req)
	if err != nil {
		return 0, err
	}
	defer e.Close()
	return e.Run(ctx, command)
}
