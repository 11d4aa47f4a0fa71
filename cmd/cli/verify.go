package cli

import (
	"context"
	"flag"
	"fmt"

	"git-dst/cmd/actions"
	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/provenance/verify"
)

func verifyCommand() command {
	return command{
		name: "verify", usage: "[--repair] [START..END] | --waive COMMIT --reason TEXT", summary: "Check commits against their receipts and policy",
		agents: mayVerify("notes-from", "repair", "waive", "reason"),
		help: `
It needs only a full clone and its notes. Policy comes from the [verify] table of
.dst.toml at START, and from flags; never from the commits under test. Without a
range, all of HEAD's history is checked. In GitHub Actions it also writes
annotations and a step summary.

A receipt is its accepter's claim. This checks its consistency and its signer,
not that all work has one.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			opts := a.policyFlags(fs)
			fs.StringVar(&opts.NotesFrom, "notes-from", "", "also trust the receipts of the fork at `URL`, for this run")
			repair := fs.Bool("repair", false, "first record the receipts that the commits should have")
			waive := fs.String("waive", "", "record that the findings in `COMMIT` are to fail no verification")
			reason := fs.String("reason", "", "say in `TEXT` why it is waived")
			return func(ctx context.Context, args []string) error {
				if *waive != "" || *reason != "" {
					if len(args) > 0 || *waive == "" {
						return fault.BadInput.Errorf("a waiver is for one commit").Next(next.Verify.On().Set(next.Waive, "COMMIT").Set(next.Reason, "TEXT"))
					}
					return a.waive(ctx, *waive, *reason)
				} else if err := atMost(1, args, fs); err != nil {
					return err
				}
				if *repair {
					added, err := provenance.Repair(ctx, a.dir, first(args))
					if err != nil {
						return err
					}
					a.notify(fmt.Sprintf("Recorded %s", fault.Count(added, "missing receipt")))
				}
				r, err := verify.Verify(ctx, a.dir, first(args), *opts)
				if err != nil {
					return err
				}
				if err := a.report(ctx, r, func() { a.printVerified(r) }); err != nil {
					return err
				}
				if err := a.tellActions(actions.Verified(r)); err != nil {
					return err
				}
				return r.Err()
			}
		},
	}
}

func (a *app) policyFlags(fs *flag.FlagSet) *verify.Options {
	a.commonFlags(fs)
	o := new(verify.Options)
	fs.StringVar(&o.PolicyFile, "policy", "", "take the [verify] table from `FILE`, not from the start of the range")
	fs.StringVar(&o.Flags.AllowedSigners, "allowed-signers", "", "take the allowed signers from `FILE`")
	switchFlag(fs, "require-signature", "fail a receipt that is not signed", func(on bool) { o.Flags.RequireSignature = &on })
	switchFlag(fs, "require-checks", "fail a worker's result that had no checks", func(on bool) { o.Flags.RequireChecks = &on })
	switchFlag(fs, "allow-failed-checks", "pass a result whose checks failed", func(on bool) { o.Flags.AllowFailedChecks = &on })
	switchFlag(fs, "allow-overrides", "pass a result that was accepted with an override", func(on bool) { o.Flags.AllowOverrides = &on })
	fs.BoolVar(&o.Offline, "offline", false, "do not ask the remote whether it has unfetched receipts")
	fs.Func("forbid", "fail a worker's change to `PATH`; may be repeated", func(path string) error {
		o.Flags.Forbid = append(o.Flags.Forbid, path)
		return nil
	})
	return o
}

func (a *app) waive(ctx context.Context, commit, reason string) error {
	w, err := verify.Waive(ctx, a.dir, commit, reason)
	if err != nil {
		return err
	}
	return a.report(ctx, w, func() { a.out.Printf("Waived %.10s. Run 'git dst push' to publish the waiver.\n", w.Commit) })
}

// tellActions passes a result to GitHub Actions, if we run there.
func (a *app) tellActions(step actions.Step) error {
	if !actions.Running() {
		return nil
	}
	a.err.Raw(step.Annotations()) // the runner reads both streams, and the other may be JSON
	return step.WriteSummary()
}

func (a *app) printMark(ok bool) {
	if ok {
		a.out.Paint(terminal.Green, "✓")
	} else {
		a.out.Paint(terminal.Red, "✗")
	}
}

func (a *app) printVerified(r *verify.Report) {
	for _, c := range r.Commits {
		a.printMark(!c.Failed())
		a.out.Printf(" %.10s %s\n", c.ID, terminal.Line(c.Subject))
		for _, receipt := range c.Receipts {
			a.out.Printf("    %s\n", terminal.Line(receipt.String()))
		}
		for _, f := range c.Findings {
			a.out.Paint(terminal.Red, "    %s: %s\n", f.Rule, terminal.Line(f.Message))
		}
		if c.Waiver != nil {
			a.out.Paint(terminal.Yellow, "    %s\n", terminal.Line(c.Waiver.String()))
		}
	}
	a.out.Printf("%s\n", terminal.Line(r.String()))
}
