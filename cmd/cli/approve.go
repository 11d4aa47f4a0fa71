package cli

import (
	"context"
	"flag"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/team"
)

const revisionUsage = "only if the plan is still the revision `REV` that you read"

func approveCommand() command {
	return command{
		name: "approve", usage: "[-w] [--revision REV] [ID]", summary: "Start a plan that waits for approval",
		help: `
Every role's model and effort are checked first, so that all can start or none does.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			revision := fs.String("revision", "", revisionUsage)
			return func(ctx context.Context, args []string) error {
				sel, err := a.wholeTask(ctx, args, fs)
				if err != nil {
					return err
				}
				return l.launch(ctx, nil, func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
					return intake.Approve(ctx, r, sel.Task, *revision, grants)
				})
			}
		},
	}
}

func discardCommand() command {
	return command{
		name: "discard", usage: "[--revision REV] [ID]", summary: "Drop a plan that waits for approval",
		agents: mayRun("revision"),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			revision := fs.String("revision", "", revisionUsage)
			return func(ctx context.Context, args []string) error {
				sel, err := a.wholeTask(ctx, args, fs)
				if err != nil {
					return err
				}
				t, err := team.Discard(ctx, a.repo, sel.Task, *revision)
				if err != nil {
					return err
				}
				return a.reportTask(ctx, t)
			}
		},
	}
}

// wholeTask finds the task for a command that cannot act on a part of one.
func (a *app) wholeTask(ctx context.Context, args []string, fs *flag.FlagSet) (task.Selection, error) {
	if err := atMost(1, args, fs); err != nil {
		return task.Selection{}, err
	}
	_, sel, err := a.toJudge(ctx, args)
	if err == nil && len(sel.Names) > 0 {
		id := string(sel.Task.ID)
		err = fault.BadInput.Errorf("'%s' acts on a whole plan", fs.Name()).
			Next(next.Do("give "+id+" alone"), next.Plan.On().With(next.Edit).Set(next.Task, id).Saying("to change the plan"))
	}
	return sel, err
}
