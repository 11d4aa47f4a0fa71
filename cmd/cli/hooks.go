package cli

import (
	"context"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install"
	"git-dst/flows/fault"
	"git-dst/flows/provenance/githooks"
)

func hooksCommand() command {
	anyTarget := mayRun("runtime", "coordinator", "git", "shared")
	return command{name: "hooks", summary: "Manage the agents' hooks and MCP server, and the Git hooks", sub: []command{
		hooksVerb("install", "Add them to your agents' settings, or with --git to this repository", anyTarget, install.Install, githooks.Install),
		hooksVerb("status", "Say what is installed, and what is left to you", anyTarget,
			func([]agent.Coordinator) ([]string, error) { return nil, nil },
			func(ctx context.Context, dir string, _ githooks.Options) (githooks.State, error) {
				return githooks.Status(ctx, dir)
			}),
		hooksVerb("remove", "Take them out, and leave all else as it was", userOnly(), install.Remove, githooks.Remove),
	}}
}

// hooksVerb is a command that acts on the agents' hooks, the Git hooks or both, and reports how they then stand.
func hooksVerb(name, summary string, allowed permit, forAgents func([]agent.Coordinator) ([]string, error),
	forGit func(context.Context, string, githooks.Options) (githooks.State, error),
) command {
	return command{name: name, usage: "[--runtime AGENT] [--git]", summary: summary, agents: allowed, setup: func(a *app, fs *flag.FlagSet) runner {
		a.commonFlags(fs)
		var options githooks.Options
		agents, git := agentsFlags(fs, "runtime", "coordinator"), fs.Bool("git", false, "this repository's Git hooks")
		fs.BoolVar(&options.Shared, "shared", false, "with --git, also in a hooks directory that other repositories use")
		return func(ctx context.Context, args []string) (err error) {
			if err := atMost(0, agentOperand(args, agents), fs); err != nil {
				return err
			}
			if !*git {
				*agents = orAll(*agents)
			}
			var now hooksState
			if now.Changed, err = forAgents(*agents); err != nil {
				return err
			}
			if now.Agents, err = statuses(*agents); err != nil {
				return err
			}
			if *git {
				state, err := forGit(ctx, a.dir, options)
				if err != nil {
					return err
				}
				now.Git = &state
			}
			return a.report(ctx, now, func() {
				a.printHooks(now, name == "remove")
				if !*git && name != "install" {
					a.mentionGitHooks(ctx, name)
				}
			})
		}
	}}
}

type hooksState struct {
	Changed []string         `json:"changed,omitempty"`
	Agents  []install.Status `json:"agents,omitempty"`
	Git     *githooks.State  `json:"git,omitempty"`
}

// mentionGitHooks tells of the Git hooks that a command without --git passed over.
func (a *app) mentionGitHooks(ctx context.Context, verb string) {
	if s, err := githooks.Status(ctx, a.dir); err == nil && s.Any() {
		a.out.Printf("This repository also has Git hooks: run 'git dst hooks %s --git'.\n", verb)
	}
}

func (a *app) printHooks(now hooksState, removed bool) {
	a.printChanged(now.Changed)
	for _, s := range now.Agents {
		switch {
		case !s.Hooks && !s.Server:
			a.out.Printf("%s: not installed.\n", s.Agent.Title())
		case s.Left != "":
			a.out.Paint(terminal.Yellow, "%s: not in effect yet. %s\n", s.Agent.Title(), s.Left)
		default:
			a.out.Printf("%s: installed.\n", s.Agent.Title())
		}
	}
	switch {
	case now.Git == nil:
	case len(now.Git.Missing()) == 0:
		a.out.Printf("Git: installed.\n")
	case removed && !now.Git.Any():
		a.out.Printf("Git: removed.\n")
	default:
		a.out.Printf("Git: not installed: %s.\n", fault.Some(now.Git.Missing()))
	}
}

func statuses(agents []agent.Coordinator) (all []install.Status, err error) {
	for _, c := range agents {
		s, err := install.StatusOf(c)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}
