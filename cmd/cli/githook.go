package cli

import (
	"context"
	"flag"
	"os"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/githooks"
)

func gitHookCommand() command {
	return command{
		name: "git-hook", usage: "NAME [ARG]...", verbatim: true,
		agents: mayRun(),
		help: `
Git calls this, once 'git dst hooks install --git' has asked it to. Only pre-commit
ever fails, and only for a coordinating agent; any other trouble is a warning.`,
		setup: func(a *app, _ *flag.FlagSet) runner {
			return func(ctx context.Context, args []string) error {
				warning, err := commit.Answer(ctx, commit.Call{
					Name: githooks.Name(first(args)), Dir: a.dir, Args: args[min(len(args), 1):], Input: os.Stdin,
					Agent: commit.Agent{Session: coordinator.Session(), Unauthorized: gate.Unauthorized},
				})
				if warning != "" {
					a.notify("git dst: warning: " + warning)
				}
				return err
			}
		},
	}
}

func followPushCommand() command {
	return command{
		name:   commit.FollowCommand,
		agents: mayRun(),
		help:   "The pre-push hook starts this, to send receipts once the remote has taken their commits.",
		setup: func(a *app, _ *flag.FlagSet) runner {
			return func(ctx context.Context, _ []string) error { return commit.Follow(ctx, a.dir, os.Stdin) }
		},
	}
}
