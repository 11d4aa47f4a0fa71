package cli

import (
	"context"
	"flag"
	"os"

	"git-dst/flows/delegate"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
)

func haltCommand() command {
	return command{
		name: "halt", usage: "[ID]...", summary: "Stop work, keeping what is written, until 'resume'",
		agents: mayRun(),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return a.selected(func(ctx context.Context, r *repo.Repo, sel task.Selection) error {
				t, err := supervisor.Halt(ctx, r, sel)
				if err != nil {
					return err
				}
				return a.reportTask(ctx, t)
			})
		},
	}
}

func resumeCommand() command {
	return command{
		name: "resume", usage: "[ID]...", summary: "Continue what was halted",
		agents: mayLaunch(),
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			return a.selected(func(ctx context.Context, _ *repo.Repo, sel task.Selection) error {
				return l.launch(ctx, sel.Names, func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
					return intake.Resume(ctx, r, sel, grants)
				})
			})
		},
	}
}

func superviseCommand() command {
	return command{
		name:   supervisor.SuperviseCommand,
		agents: mayRun(),
		setup: func(a *app, _ *flag.FlagSet) runner {
			return func(ctx context.Context, args []string) error {
				if len(args) < 2 {
					return fault.BadInput.Errorf("this command is for git dst itself").Next(next.Run.On().With(next.Detached))
				}
				timeout, err := settings.ParseDuration(args[1])
				if err != nil {
					return err
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				return delegate.Supervise(ctx, r, task.ID(args[0]), args[2:], timeout, os.Stdout)
			}
		},
	}
}
