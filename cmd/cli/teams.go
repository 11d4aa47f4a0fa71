package cli

import (
	"context"
	"flag"

	"git-dst/flows/coordinator"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/team"
)

func teamCommands() []command {
	return []command{teamCommand(), approveCommand(), discardCommand(), rolesCommand(), askCommand(), consultCommand()}
}

func teamCommand() command {
	return command{
		name: "team", usage: "([-w] [--yes] GOAL | --task ID CHANGES)", summary: "Have a planner propose a team's plan for a goal",
		agents: mayLaunch("task", "yes=false"),
		help: `
A read-only planner studies the repository. Its plan is shown with the spending cap,
and nothing else runs until 'git dst approve'. You can first edit the plan, discard
it, or ask for CHANGES in words. GOAL or CHANGES may be -, for standard input.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			yes := fs.Bool("yes", false, "run the plan without approval, within the task's cap")
			id := fs.String("task", "", "revise the plan of the task `ID`")
			return func(ctx context.Context, args []string) error {
				if *yes && *id != "" {
					return fault.BadInput.Errorf("a revised plan needs approval, so --yes does not go with --task").Next(next.Do("leave it out"), next.Approve.On().Then())
				}
				text, err := a.readText(ctx, args, true)
				if err != nil {
					return err
				}
				return l.launch(ctx, nil, func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
					if *id == "" {
						return team.Start(ctx, r, team.Goal{Text: text, Unattended: *yes, Session: coordinator.Session(), Grants: grants})
					}
					sel, err := r.ResolveToChange(*id)
					if err != nil {
						return nil, err
					}
					return team.Revise(ctx, r, sel.Task, text, grants)
				})
			}
		},
	}
}
