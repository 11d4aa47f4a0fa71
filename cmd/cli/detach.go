package cli

import (
	"context"
	"flag"

	"git-dst/flows/coordinator/install"
	"git-dst/flows/provenance/githooks"
	"git-dst/flows/repo"
)

func detachCommand() command {
	return command{
		name: "detach", usage: "[--coordinator AGENT] [DIR]", summary: "Undo 'init' in this project",
		help: "Tasks and settings stay. So do your agents' hooks, which other projects may use; 'git dst hooks remove' takes them out.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			agents := agentsFlags(fs, "coordinator", "runtime")
			return func(ctx context.Context, args []string) (err error) {
				args = agentOperand(args, agents)
				if err := atMost(1, args, fs); err != nil {
					return err
				}
				// Not a.open: this is the way out of a damaged ledger.
				if a.repo, err = repo.Open(ctx, append(args, a.dir)[0]); err != nil {
					return err
				}
				changed, err := install.Detach(a.repo, orAll(*agents))
				if err != nil {
					return err
				}
				return a.report(ctx, map[string][]string{"changed": changed}, func() {
					a.printChanged(changed)
					if len(changed) == 0 {
						a.out.Printf("There was nothing to detach.\n")
					} else {
						a.out.Printf("Detached. The agent's hooks are inert here; 'git dst hooks remove' takes them out everywhere.\n")
					}
					if hooks, err := githooks.Status(ctx, a.repo.Project.Root); err == nil && hooks.Any() {
						a.out.Printf("The Git hooks stay; 'git dst hooks remove --git' takes them out.\n")
					}
				})
			}
		},
	}
}
