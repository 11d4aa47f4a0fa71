package cli

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/term"

	"git-dst/cmd/terminal"
	"git-dst/flows/coordinator"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
)

func runCommand() command {
	return command{
		name: "run", aliases: []string{"worker"}, summary: "Hand a task to sandboxed workers",
		agents: mayLaunch("scope", "check", "criterion", "plan", "task", "best-of"),
		usage:  "[-w] [--scope PATH]... [--check COMMAND]... (BRIEF | --plan FILE | --task ID)",
		help: `
A worker starts from HEAD and any results that you accepted and have not committed.
Without -w it cannot change files, and its report is the result. Nothing reaches
your work tree until 'git dst accept'.

BRIEF or FILE may be -, for standard input. Paths are relative to where you are;
checks run at the top of the work tree. Ctrl-C halts the work and keeps it.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			scope := listFlag(fs, "scope", "a file, directory or glob `PATH` that the worker may change")
			checks := listFlag(fs, "check", "a shell `COMMAND` that must pass on the result")
			criteria := listFlag(fs, "criterion", "`TEXT` that must be true of the result")
			planFile := fs.String("plan", "", "run the plan in `FILE`; see 'git dst help plan'")
			id := fs.String("task", "", "run the registered task or deliverable `ID`; with --plan, revise it first")
			var bestOf *int
			fs.Func("best-of", "make `N` tries, ranked, to accept one; see 'git dst routing budget'", func(text string) error {
				n, err := strconv.Atoi(strings.TrimSpace(text))
				bestOf = &n
				return errors.Unwrap(err)
			})
			return func(ctx context.Context, args []string) error {
				if (*planFile != "" || *id != "") && (len(args)+len(*scope)+len(*checks)+len(*criteria) > 0 || bestOf != nil) {
					return fault.BadInput.Errorf("a plan has its own briefs, scopes and checks, and one try at each").Next(next.Do("give either a brief or --plan"))
				}
				if *planFile == "" && *id != "" {
					return l.launchRegistered(ctx, *id)
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				// Input is read first: it may be slow to come, and must not hold a place in the queue.
				sub := intake.Submission{Session: coordinator.Session(), Brief: &intake.Brief{Checks: *checks, Acceptance: *criteria, BestOf: bestOf}}
				if *planFile != "" {
					sub, err = a.readPlan(ctx, r, *planFile, *id)
				} else if sub.Brief.Scope, err = r.Relative(*scope); err == nil {
					sub.Brief.Text, err = a.readBrief(ctx, args)
				}
				if err != nil {
					return err
				}
				return l.launch(ctx, nil, func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
					sub.Grants, sub.Launch = grants, true
					t, err := intake.Register(ctx, r, sub)
					if err == nil && sub.Brief != nil {
						a.warnOfSlips(r, sub.Brief, t.Deliverables[0])
					}
					return t, err
				})
			}
		},
	}
}

// warnOfSlips points out what may not be meant, while Ctrl-C still saves the money.
func (a *app) warnOfSlips(r *repo.Repo, b *intake.Brief, d *task.Deliverable) {
	if len(b.Scope)+len(b.Checks) > 0 && !d.Plan.Kind.Writes() {
		a.notify("The worker is read-only and will only report. To let it change files, press Ctrl-C and add -w")
	}
	if absent := r.Absent(b.Scope); len(absent) > 0 {
		a.notify("The scope names what does not exist yet: " + terminal.Line(fault.Some(absent)))
	}
}

func (l *launcher) launchRegistered(ctx context.Context, id string) error {
	sel, err := l.target(ctx, []string{id})
	if err != nil {
		return err
	}
	return l.launch(ctx, sel.Names, func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
		return intake.Launch(ctx, r, sel, grants)
	})
}

// readBrief refuses what is more likely a slip than a brief, since a brief costs money.
func (a *app) readBrief(ctx context.Context, args []string) (string, error) {
	if len(args) > 1 {
		return "", fault.BadInput.Errorf("the brief must be one argument, and there are %d, starting with %q", len(args), args[0]).
			Next(next.Do("put quotes around the brief and each --check, and give --scope once for each path"))
	}
	for _, arg := range args {
		if ext := strings.ToLower(filepath.Ext(arg)); (ext == ".toml" || ext == ".json") && !strings.ContainsAny(arg, " \n") {
			return "", fault.BadInput.Errorf("%s looks like a plan, not a brief", arg).Next(next.Do("put --plan before it"))
		}
		if a.names(ctx, arg) {
			return "", fault.BadInput.Errorf("%s is a task, not a brief", arg).Next(next.Do("put --task before it"))
		}
	}
	return a.readText(ctx, args, true)
}

// readText returns args as one text, or standard input for "-" or, if implied, when it is piped and there are none.
func (a *app) readText(ctx context.Context, args []string, implied bool) (string, error) {
	piped := implied && len(args) == 0 && !term.IsTerminal(int(os.Stdin.Fd()))
	if !piped && (len(args) != 1 || args[0] != "-") {
		return strings.Join(args, " "), nil
	}
	return plan.ReadText(a.stdin(ctx), "standard input")
}
