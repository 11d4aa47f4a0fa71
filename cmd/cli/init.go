package cli

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"git-dst/cmd/terminal"
	"git-dst/flows/agent"
	"git-dst/flows/attach"
	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/gate"
	"git-dst/flows/githooks"
	"git-dst/flows/settings"
)

// attachment is what init reports.
type attachment struct {
	Changed  []string        `json:"changed"`
	Agents   []attach.Status `json:"agents"`
	MayWrite bool            `json:"may_write"`
	Gate     string          `json:"gate"`
	GitHooks bool            `json:"git_hooks"`
}

func initCommand() command {
	return command{
		name: "init", usage: "[--coordinator] AGENT [DIR]", summary: "Make Codex or Claude Code this project's coordinator",
		help: `
Installs the agent's hooks and MCP server for you, and adds a short block to
AGENTS.md or CLAUDE.md. The first time, on a terminal, it asks what the flags
have not said. 'git dst detach' undoes it.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			runtimes, choices := agentsFlags(fs, "coordinator", "runtime"), settingFlags(fs, "access")
			fs.Func("gate", "whether the gate denies or reminds, a `MODE` of enforce or advise", func(mode string) error {
				choices["gate"] = mode
				return nil
			})
			git := fs.Bool("git", false, "install the Git hooks too")
			return func(ctx context.Context, args []string) error {
				d, err := a.openOperand(ctx, agentOperand(args, runtimes), fs)
				if err != nil {
					return err
				}
				before := gate.Coordinators(d)
				if len(*runtimes)+len(before) == 0 {
					return fault.BadInput.Errorf("which agent coordinates?\nRun 'git dst init --coordinator claude', or codex, or both")
				} else if len(*runtimes) == 0 {
					runtimes = &before
				}
				if len(before) == 0 && !a.json && term.IsTerminal(int(os.Stdin.Fd())) {
					if err := a.interview(ctx, d, choices, git); err != nil {
						return err
					}
				}
				return a.attach(ctx, d, *runtimes, choices, *git)
			}
		},
	}
}

// agentsFlags is agentsFlag under two names.
func agentsFlags(fs *flag.FlagSet, name, other string) *[]agent.Runtime {
	runtimes := agentsFlag(fs, name)
	fs.Var(fs.Lookup(name).Value, other, "the same as --"+name+" `AGENT`")
	return runtimes
}

// agentOperand takes a first argument that names an agent as if it were the flag, and returns the rest.
func agentOperand(args []string, runtimes *[]agent.Runtime) []string {
	if len(args) == 0 || len(*runtimes) > 0 {
		return args
	}
	named, err := agent.ParseRuntimes(args[0])
	if err != nil {
		return args
	}
	*runtimes = named
	return args[1:]
}

// openOperand opens the project that an optional operand names.
func (a *app) openOperand(ctx context.Context, args []string, fs *flag.FlagSet) (*desk.Desk, error) {
	if err := atMost(1, args, fs); err != nil {
		return nil, err
	} else if len(args) == 1 {
		a.dir = args[0]
	}
	return a.open(ctx)
}

// interview asks for the choices that neither a flag nor a saved setting has made.
func (a *app) interview(ctx context.Context, d *desk.Desk, choices settings.Flags, git *bool) error {
	s, err := d.Settings(ctx, choices)
	if err != nil {
		return err
	}
	answers := make(chan string)
	go func() {
		defer close(answers)
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			answers <- strings.ToLower(strings.TrimSpace(lines.Text()))
		}
	}()
	yes := func(question string) bool {
		for a.err.Printf("%s [y/N] ", question); ; a.err.Printf("Please answer y or n. [y/N] ") {
			select {
			case answer := <-answers:
				if slices.Contains([]string{"y", "yes", "n", "no", ""}, answer) {
					return strings.HasPrefix(answer, "y")
				}
			case <-ctx.Done():
				return false
			}
		}
	}
	if s.Origin("access") == "default" && !s.MayWrite() && yes("Let workers write, in sandboxed copies of this project?") {
		choices["access"] = string(settings.FullAccess)
	}
	if s.Origin("gate") == "default" && yes("The gate denies the agent's unplanned work. Should it only remind?") {
		choices["gate"] = "advise"
	}
	*git = *git || yes("Install Git hooks, to record in commits what workers wrote?")
	return context.Cause(ctx)
}

func (a *app) attach(ctx context.Context, d *desk.Desk, runtimes []agent.Runtime, choices settings.Flags, git bool) error {
	changed, err := attach.Attach(ctx, d, runtimes, choices)
	if err != nil {
		return err
	}
	s, err := d.Settings(ctx, nil)
	if err != nil {
		return err
	}
	done := attachment{Changed: changed, MayWrite: s.MayWrite(), Gate: s.Gate}
	if done.Agents, err = statuses(runtimes); err != nil {
		return err
	}
	hooks, gitErr := githooks.Status(ctx, a.dir)
	if git {
		hooks, gitErr = githooks.Install(ctx, a.dir, githooks.Options{})
	}
	done.GitHooks = gitErr == nil && len(hooks.Missing()) == 0
	return cmp.Or(a.report(ctx, done, func() { a.printAttachment(done, s) }), gitErr)
}

func (a *app) printAttachment(done attachment, s *settings.Settings) {
	a.printChanged(done.Changed)
	for _, status := range done.Agents {
		a.out.Printf("%s coordinates this project from its next start. %s\n", status.Runtime.Title(), cmp.Or(status.Left, "Allow the dst tools if it asks."))
	}
	for _, hint := range []struct {
		applies bool
		text    string
	}{
		{gate.Keyless(s), "Workers have no key, so the gate only advises. To save one: git dst auth set"},
		{!done.MayWrite, "Workers are read-only. To let them write: git dst config set --project access full-access"},
		{done.Gate == "enforce", "The gate denies unplanned work. For reminders only: git dst config set --project gate advise"},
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

func detachCommand() command {
	return command{
		name: "detach", usage: "[--coordinator AGENT] [DIR]", summary: "Undo 'init' in this project",
		help: "Tasks and settings stay. So do your agents' hooks, which other projects may use; 'git dst hooks remove' takes them out.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			runtimes := agentsFlags(fs, "coordinator", "runtime")
			return func(ctx context.Context, args []string) (err error) {
				args = agentOperand(args, runtimes)
				if err := atMost(1, args, fs); err != nil {
					return err
				}
				// Not a.open: this is the way out of a damaged ledger.
				if a.desk, err = desk.Open(ctx, append(args, a.dir)[0]); err != nil {
					return err
				}
				changed, err := attach.Detach(a.desk, orBoth(*runtimes))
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
					if hooks, err := githooks.Status(ctx, a.desk.Project.Root); err == nil && len(hooks.Missing()) < len(hooks.Hooks) {
						a.out.Printf("The Git hooks stay; 'git dst hooks remove --git' takes them out.\n")
					}
				})
			}
		},
	}
}
