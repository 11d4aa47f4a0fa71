package cli

import (
	"cmp"
	"context"
	"flag"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/delegate/consult"
	"git-dst/flows/status"
)

func consultCommand() command {
	return command{
		name: "consult", usage: "[--evidence TEXT]... [--evaluation TEXT] PROBLEM", summary: "Get advice on a blocker: twice at most, the second time at a higher effort",
		agents: mayRun("goal", "question", "evaluation", "evidence", "tried", "constraint", "role"),
		help: `
The advisor has no tools, and sees only what you give it. A blocker is known by its
files and errors, however you word it. The second consult needs an evaluation of the
first advice; a failed request uses no turn. PROBLEM may be -, for standard input.
One consult has the cap of an attempt, and those of a UTC day have that of a task.

Exits 64 if an evaluation is needed, 70 if the advisor failed, and 73 after two consults.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			flags := settingFlags(fs, "max_cost", "max_task_cost", "model", "provider", "team")
			var b consult.Blocker
			fs.StringVar(&b.Goal, "goal", "", "`TEXT` that says what the work is for")
			fs.StringVar(&b.Question, "question", "", "`TEXT` that says what you want to know")
			fs.StringVar(&b.Evaluation, "evaluation", "", "`TEXT` that says what came of the first advice")
			evidence := listFlag(fs, "evidence", "the exact `TEXT` of an error, a path or some code")
			tried := listFlag(fs, "tried", "`TEXT` that says what has failed already")
			constraints := listFlag(fs, "constraint", "`TEXT` that a fix must respect")
			advisor := fs.String("role", "", "consult the advisory role `NAME` in place of brain")
			return func(ctx context.Context, args []string) error {
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				if b.Problem, err = a.readText(ctx, args, true); err != nil {
					return err
				}
				b.Evidence, b.Tried, b.Constraints = *evidence, *tried, *constraints
				result, err := consult.Ask(ctx, r, flags, *advisor, b)
				if err != nil {
					return err
				}
				return cmp.Or(a.report(ctx, result, func() { a.printAdvice(result) }), statusOf(result.Trouble()))
			}
		},
	}
}

func (a *app) printAdvice(r consult.Result) {
	if r.Advice != "" {
		a.out.Printf("%s\n\n", strings.TrimSpace(r.Advice))
	}
	a.out.Printf("%s  blocker %.8s", r.Status, r.Blocker)
	if r.Spend.Requests > 0 {
		a.out.Printf("  %s  %s", terminal.Line(runsOn(r.Provider, r.Model, string(r.Effort))), status.Spend{Spend: r.Spend})
	}
	a.out.Printf("\n")
	a.notify(r.Message)
}
