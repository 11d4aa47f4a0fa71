package cli

import (
	"cmp"
	"context"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/review"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
)

func checkCommand() command {
	return command{
		name: "check", usage: "[--check COMMAND]... [ID]...", summary: "Run a result's checks again, with no model",
		agents: mayRun("check"),
		help: `
Use it after you install what a check lacked. If the command itself was wrong, give
--check: those commands replace the checks of one deliverable that awaits a verdict.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			commands := listFlag(fs, "check", "a shell `COMMAND` that must pass on the result")
			return func(ctx context.Context, args []string) error {
				find := a.toRead
				if len(*commands) > 0 {
					find = a.toJudge
				}
				r, sel, err := find(ctx, args)
				if err != nil {
					return err
				}
				all, err := a.reviewer(r).Check(ctx, sel, *commands)
				if review.Failed(err) {
					return err
				}
				var trouble fault.Kind
				for _, checked := range all {
					if checked.Checks.Outcome() == task.ChecksFailed {
						trouble = fault.Unverified
					}
				}
				return cmp.Or(a.report(ctx, all, func() { a.printChecked(all) }), err, statusOf(trouble))
			}
		},
	}
}

func (a *app) printChecked(all []review.Checked) {
	for _, checked := range all {
		a.out.Printf("%s", checked.Output)
		if checked.Checks.Outcome() == task.ChecksFailed {
			a.out.Paint(terminal.Red, "✗")
			why := standing.ExplainChecks(checked.Checks)
			a.out.Printf(" %s  checks failed: %s\n", checked.Ref, next.ForShell(why.Text, why.Actions...))
		} else {
			a.out.Paint(terminal.Green, "✓")
			a.out.Printf(" %s  checks passed\n", checked.Ref)
		}
	}
}
