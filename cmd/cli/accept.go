package cli

import (
	"cmp"
	"context"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/coordinator"
	"git-dst/flows/fault"
	"git-dst/flows/provenance"
	"git-dst/flows/review"
	"git-dst/flows/status"
)

func acceptCommand() command {
	return command{
		name: "accept", usage: "[--commit] [ID]...", summary: "Merge results into your work tree",
		agents: mayRun("commit", "m", "conflicts", "allow-failed", "allow-out-of-scope", "allow"),
		help: `
A task's ready results land together, in dependency order. Your staged, unstaged
and untracked work is kept. If the merged tree is not the one that was checked,
the checks run on it first. A refusal changes nothing, and each override is recorded.

Files that run on the host by themselves, such as hooks, CI workflows and agent
settings, and links that leave the tree must be named exactly: in the scope, or here.
For code that a commit hook's tests or build would run, --allow DIR names all beneath DIR.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			o := review.Options{By: coordinator.Session()}
			fs.BoolVar(&o.Commit, "commit", false, "commit each result on HEAD, without your own edits")
			fs.StringVar(&o.Message, "m", "", "--commit, with `MESSAGE` in place of the brief's first line")
			fs.BoolVar(&o.Conflicts, "conflicts", false, "write conflict markers")
			fs.BoolVar(&o.Failed, "allow-failed", false, "take a result that failed its checks, is unfinished or stale, or that a reviewer objects to")
			fs.BoolVar(&o.OutOfScope, "allow-out-of-scope", false, "take writes outside the scope")
			allow := listFlag(fs, "allow", "take the change to `FILE`, or the ignored files at or beneath it")
			return func(ctx context.Context, args []string) error {
				r, sel, err := a.toJudge(ctx, args)
				if err != nil {
					return err
				}
				if o.Allow, err = r.Relative(*allow); err != nil {
					return err
				}
				o.Commit = o.Commit || o.Message != ""
				done, err := a.reviewer(r).Accept(ctx, sel, o)
				if review.Failed(err) {
					return err
				}
				if done.Branch != "" && provenance.NeedsPush(ctx, a.dir) {
					defer a.notify("After 'git push', run 'git dst push' to send the receipts")
				}
				return cmp.Or(a.report(ctx, done, func() { a.printAcceptance(done) }), err)
			}
		},
	}
}

func (a *app) printAcceptance(done *review.Acceptance) {
	for _, l := range done.Landed {
		a.out.Paint(terminal.Green, "✓")
		a.out.Printf(" %s  accepted  %s", l.Ref(), fault.Count(l.FileCount, "file"))
		if l.Commit != "" {
			a.out.Printf("  committed as %.12s on %s", l.Commit, terminal.Line(done.Branch))
		}
		if len(l.Verdict.Overrides) > 0 {
			a.out.Paint(terminal.Yellow, "  overriding %s", terminal.Line(fault.Some(l.Verdict.Overrides)))
		}
		a.out.Printf("\n")
		for _, dropped := range done.Task.Get(l.Name).Attempts[l.Attempt-1].Dropped {
			a.out.Paint(terminal.Yellow, "    left out: %s (%s)\n", terminal.Line(dropped.Path), dropped.Reason)
		}
	}
	for _, warning := range done.Warnings() {
		a.out.Paint(terminal.Yellow, "%s\n", terminal.Line(warning))
	}
	t := status.Describe(done.Task)
	if len(t.Deliverables) > 1 {
		a.printSummary(t)
	}
	a.printNext(t)
}
