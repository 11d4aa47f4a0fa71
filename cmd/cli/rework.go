package cli

import (
	"context"
	"flag"

	"git-dst/flows/coordinator"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

func reworkCommand() command {
	return command{
		name: "rework", usage: "[ID] [FEEDBACK]", summary: "Send a result back to its worker",
		agents: mayLaunch("cause"),
		help: `
The worker continues from its last result and conversation, merged onto today's
HEAD. It is told of failed checks, conflicts and a reviewer's findings. A worker that
is still running gets FEEDBACK at its next step. FEEDBACK may be -, for standard input.
With a task and no feedback, every deliverable of it that failed or is stale is tried again.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			v := task.Verdict{By: coordinator.Session()}
			causeFlag(fs, &v)
			return func(ctx context.Context, args []string) error {
				var ids []string
				if len(args) > 2 {
					return fault.BadInput.Errorf("the feedback must be one argument").Next(next.Do("put quotes around it"))
				}
				if len(args) == 2 || len(args) == 1 && (store.LooksLikeID(args[0]) || a.names(ctx, args[0])) {
					ids, args = args[:1], args[1:]
				}
				sel, err := a.target(ctx, ids)
				if err != nil {
					return err
				}
				if v.Reason, err = a.readText(ctx, args, false); err != nil {
					return err
				}
				return l.launch(ctx, sel.Names, func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
					return review.Reviewer{Repo: r, CallerStarts: true}.Rework(ctx, sel, v, grants)
				})
			}
		},
	}
}
