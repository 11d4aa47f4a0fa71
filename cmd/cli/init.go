package cli

import (
	"cmp"
	"context"
	"flag"
	"os"

	"golang.org/x/term"

	"git-dst/cmd/terminal"
	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/install"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/githooks"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

// attachment is what init reports.
type attachment struct {
	Changed  []string         `json:"changed"`
	Agents   []install.Status `json:"agents"`
	MayWrite bool             `json:"may_write"`
	Gate     string           `json:"gate"`
	GitHooks bool             `json:"git_hooks"`
}

func initCommand() command {
	return command{
		name: "init", usage: "[--coordinator] AGENT [DIR]", summary: "Make Codex or Claude Code this project's coordinator",
		agents: mayRun("coordinator", "runtime", "git", "access=read-only"),
		help: `
Installs the agent's hooks and MCP server for you, and adds a short block to
AGENTS.md or CLAUDE.md. The first time, on a terminal, it asks what the flags
have not said. 'git dst detach' undoes it.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			agents, choices := agentsFlags(fs, "coordinator", "runtime"), settingFlags(fs, "access")
			fs.Func("gate", "whether the gate denies or reminds, a `MODE` of enforce or advise", func(mode string) error {
				choices["gate"] = mode
				return nil
			})
			var git, answered bool
			switchFlag(fs, "git", "install the Git hooks too", func(on bool) { git, answered = on, true })
			return func(ctx context.Context, args []string) error {
				r, err := a.openOperand(ctx, agentOperand(args, agents), fs)
				if err != nil {
					return err
				}
				before := gate.Coordinators(r)
				if len(*agents)+len(before) == 0 {
					return fault.BadInput.Errorf("which agent coordinates?").
						Next(next.Init.On().Set(next.Coordinator, coordinator.All()[0].Name()), next.Do("choose among "+coordinator.Choices()))
				} else if len(*agents) == 0 {
					agents = &before
				}
				if len(before) == 0 && !a.json && term.IsTerminal(int(os.Stdin.Fd())) {
					wantsGit, err := a.interview(ctx, r, choices, !answered)
					if err != nil {
						return err
					}
					git = git || wantsGit
				}
				return a.attach(ctx, r, *agents, choices, git)
			}
		},
	}
}

// openOperand opens the project that an optional operand names.
func (a *app) openOperand(ctx context.Context, args []string, fs *flag.FlagSet) (*repo.Repo, error) {
	if err := a.dirOperand(args, fs); err != nil {
		return nil, err
	}
	return a.open(ctx)
}

func (a *app) attach(ctx context.Context, r *repo.Repo, agents []agent.Coordinator, choices settings.Flags, git bool) error {
	changed, err := install.Attach(ctx, r, agents, choices)
	if err != nil {
		return err
	}
	s, err := r.Settings(ctx, nil)
	if err != nil {
		return err
	}
	done := attachment{Changed: changed, MayWrite: s.MayWrite(), Gate: s.Gate}
	if done.Agents, err = statuses(agents); err != nil {
		return err
	}
	hooks, gitErr := githooks.Status(ctx, a.dir)
	if git {
		hooks, gitErr = githooks.Install(ctx, a.dir, githooks.Options{})
	}
	done.GitHooks = gitErr == nil && len(hooks.Missing()) == 0
	if err := a.report(ctx, done, func() { a.printAttachment(done, s) }); err != nil {
		return err
	}
	return gitErr
}

func (a *app) printAttachment(done attachment, s *settings.Settings) {
	a.printChanged(done.Changed)
	for _, status := range done.Agents {
		a.out.Printf("%s coordinates this project from its next start. %s\n", status.Agent.Title(), cmp.Or(status.Left, "Allow the dst tools if it asks."))
		if hint := status.Agent.Traits().Hint; hint != "" {
			a.out.Printf("%s\n", hint)
		}
	}
	for _, hint := range []struct {
		applies bool
		text    string
	}{
		{gate.Keyless(s), "Workers have no key, so the gate only advises. To save one: git dst auth set"},
		{!done.MayWrite, "Workers are read-only. To let them write: git dst config set --project access full-access"},
		{done.Gate != gate.Advise, "The gate denies unplanned work. For reminders only: git dst config set --project gate advise"},
		{!done.GitHooks, "To record in commits what workers wrote: git dst hooks install --git"},
	} {
		if hint.applies {
			a.out.Printf("%s\n", hint.text)
		}
	}
}

func (a *app) printChanged(files []string) {
	for _, file := range files {
		a.out.Paint(terminal.Dim, "Changed %s\n", terminal.Line(file))
	}
}
