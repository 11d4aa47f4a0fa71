package cli

import (
	"context"
	"flag"
	"os"
	"slices"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/maintain/doctor"
	"git-dst/flows/repo"
	"git-dst/flows/review"
)

func workspaceCommand() command {
	return command{name: "workspace", summary: "See what workers get, or open a shell on a result", sub: []command{workspaceCheckCommand(), workspaceOpenCommand()}}
}

func workspaceCheckCommand() command {
	return command{
		name: "check", usage: "[DIR]", summary: "List what workers see and what they do not, and exit 78 if none could start",
		agents: mayRun(),
		help:   "It covers HEAD, the withhold rules, and the tools and dependencies that are shared.\nIt creates nothing.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return func(ctx context.Context, args []string) error {
				if err := a.dirOperand(args, fs); err != nil {
					return err
				}
				r, err := repo.Open(ctx, a.dir) // with no recovery, which would write
				if err != nil {
					return err
				}
				defer r.Close()
				tree, err := doctor.CheckTree(ctx, r)
				if err == nil {
					err = a.report(ctx, tree, func() { a.printTree(tree) })
				}
				if err == nil && len(tree.Blockers) > 0 {
					return statusOf(fault.Setup)
				}
				return err
			}
		},
	}
}

func (a *app) printTree(tree doctor.Tree) {
	a.out.Printf("Workers see %s.\n", fault.Count(tree.Files, "file"))
	for _, w := range tree.Withheld {
		a.out.Printf("withheld   %s (%s)\n", terminal.Line(w.Path), w.Reason)
	}
	for _, path := range tree.Submodules {
		a.out.Printf("submodule  %s (visible if checked out; writes in it are reported and left out)\n", terminal.Line(path))
	}
	for _, r := range tree.Unmatched {
		if r.Global() {
			a.out.Printf("unused     %s (a rule for all projects, with nothing to withhold in this one)\n", terminal.Line(r.Text))
		} else {
			a.out.Paint(terminal.Yellow, "unmatched  %s (this rule of %s matches nothing)\n", terminal.Line(r.Text), r.Origin)
		}
	}
	a.printHost(tree)
	if len(tree.Withheld) > 0 {
		a.out.Printf("To show workers a withheld file, run 'git dst config set --project expose PATH'.\n")
	}
	for _, blocker := range tree.Blockers {
		a.out.Paint(terminal.Red, "blocked: %s\n", sentence(blocker))
	}
}

func (a *app) printHost(tree doctor.Tree) {
	for _, path := range tree.Shared {
		a.out.Printf("shared     %s\n", terminal.Line(path))
	}
	for _, path := range tree.Selected {
		a.out.Printf("shared     %s (only the packages in the lock files)\n", terminal.Line(path))
	}
	for _, path := range tree.Granted {
		a.out.Printf("shared     %s (whole, by your settings)\n", terminal.Line(path))
	}
	for _, h := range tree.Hidden {
		a.out.Printf("hidden     %s (%s)\n", terminal.Line(h.Path), h.Reason)
	}
	if len(tree.Hidden) > 0 {
		a.out.Printf("To show workers a hidden file, add its path to the setting 'sandbox.mounts'.\n")
	}
}

func workspaceOpenCommand() command {
	return command{
		name: "open", usage: "[ID] [-- COMMAND...]", summary: "Open a shell in the sandbox, on a result", verbatim: true,
		agents: mayRun(),
		help:   "It is the sandbox that the checks run in. What you change there is discarded.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.pathFlag(fs)
			return func(ctx context.Context, args []string) error {
				c := review.Command{Args: []string{"/bin/sh", "-c", "test -x /bin/bash && exec /bin/bash || exec /bin/sh"}}
				if i := slices.Index(args, "--"); i >= 0 {
					if i+1 < len(args) {
						c.Args = args[i+1:]
					}
					args = args[:i]
				}
				r, sel, err := a.selection(ctx, args)
				if err != nil {
					return err
				}
				if terminal.Interactive() {
					var restore func()
					if c.Terminal, restore, err = terminal.Attach(); err != nil {
						return err
					}
					defer restore()
					c.Env = []string{"TERM=" + os.Getenv("TERM")}
				} else {
					out, errs := a.out.Writer(), a.err.Writer()
					defer out.Close()
					defer errs.Close()
					c.Stdin, c.Output, c.Errors = os.Stdin, out, errs
				}
				exit, err := review.Explore(ctx, r, sel, c)
				if err == nil && exit != 0 {
					return exitStatus(exit)
				}
				return err
			}
		},
	}
}
