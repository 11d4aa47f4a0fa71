package cli

import (
	"cmp"
	"context"
	"flag"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

func waitCommand() command {
	return command{
		name: "wait", usage: "[--any] [--timeout TIME] [ID]...", summary: "Wait for background work, and print what changed",
		agents: mayRun("any", "timeout"),
		help:   "The work goes on after a timeout or Ctrl-C. If nothing is running, it prints how the work ended.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			first := fs.Bool("any", false, "return when the first deliverable finishes")
			timeout := durationFlag(fs, "timeout", "give up after `TIME`, and exit 124")
			return a.selected(func(ctx context.Context, r *repo.Repo, sel task.Selection) error {
				stop := a.showProgress(r, sel.Task.ID)
				t, changed, waitErr := supervisor.Await(ctx, r, sel, *first, *timeout)
				stop()
				if t == nil {
					return waitErr
				}
				described := status.Describe(t).Only(changed)
				err := a.report(context.WithoutCancel(ctx), described, func() {
					a.printRows(described.Deliverables, true)
					a.printNext(described)
				})
				if waitErr != nil {
					return fault.Interrupted.Wrap(waitErr)
				}
				return cmp.Or(err, statusOf(described.Trouble()))
			})
		},
	}
}
