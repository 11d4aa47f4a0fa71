package review

import (
	"context"

	"git-dst/flows/delegate/environment"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/isolate/sandbox"
)

// Command is a program to run in a sandbox, with its streams.
type Command = sandbox.Command

// Explore runs a command in the sandbox that checks get, on the selected
// result, and returns its exit status. What it changes is discarded.
func Explore(ctx context.Context, d *repo.Desk, sel task.Selection, command Command) (int, error) {
	work, a, err := oneResult(d, sel)
	if err != nil {
		return 0, err
	}
	s, err := d.Settings(ctx, sel.Grants().Flags)
	if err != nil {
		return 0, err
	}
	req, err := supervisor.CheckRequest(d, work, a)
	if err != nil {
		return 0, err
	}
	r, err := environment.Open(ctx, d, s, req)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	return r.Box.Run(ctx, command)
}
