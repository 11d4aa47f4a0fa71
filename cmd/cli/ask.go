package cli

import (
	"context"
	"flag"
	"strings"

	"git-dst/flows/coordinator"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/team"
)

func askCommand() command {
	return command{
		name: "ask", usage: "[-w] [--scope PATH]... [--check COMMAND]... ROLE TEXT", summary: "Put a question or a task to one role",
		agents: mayLaunch("scope", "check"),
		help: `
An advisory role answers from TEXT alone, with no tools. A subagent role works in a
sandbox, as with 'git dst run'. TEXT may be -, for standard input.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			scope := listFlag(fs, "scope", "a file, directory or glob `PATH` that the role may change")
			checks := listFlag(fs, "check", "a shell `COMMAND` that must pass on the result")
			return func(ctx context.Context, args []string) error {
				if len(args) == 0 || len(args) == 1 && strings.ContainsAny(args[0], " \n?") {
					return fault.BadInput.Errorf("the role is missing: it comes before the question").Next(next.Roles.On().Saying("to list them"))
				}
				return l.launch(ctx, nil, func(r *repo.Repo, grants task.Grants) (t *task.Task, err error) {
					q := team.Question{Role: args[0], Checks: *checks, Session: coordinator.Session(), Grants: grants}
					if q.Scope, err = r.Relative(*scope); err != nil {
						return nil, err
					}
					if q.Text, err = a.readText(ctx, args[1:], true); err != nil {
						return nil, err
					}
					return team.Ask(ctx, r, q)
				})
			}
		},
	}
}
