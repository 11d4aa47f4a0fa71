package cli

import (
	"context"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/maintain"
)

func gcCommand() command {
	return command{
		name: "gc", usage: "[--dry-run] ([ID]... | --gone [STATE]...)", summary: "Remove caches and expired results, and pack the clone",
		agents: mayRun("dry-run", "auto"),
		help: `
Results and logs expire 30 days after their task closes. Open work and kept
workspaces stay unless you name them; that removes them now, and cancels what is
open. It runs by itself when due.

--gone is for the state of checkouts that were deleted, and works anywhere. State with
open work or unpushed receipts is listed, and stays unless you name it.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			var o maintain.Options
			fs.BoolVar(&o.DryRun, "dry-run", false, "only say what would go")
			fs.BoolVar(&o.Auto, "auto", false, "do only what is due, keep the caches, and give way to another gc")
			gone := fs.Bool("gone", false, "remove the state of checkouts that are gone; with --dry-run, list it")
			return func(ctx context.Context, args []string) error {
				if *gone {
					return a.removeGone(ctx, args, o.DryRun)
				}
				c, err := a.collect(ctx, args, o)
				if err != nil {
					return err
				}
				return a.report(ctx, c, func() {
					verb := map[bool]string{true: "Would remove", false: "Removed"}[o.DryRun]
					a.out.Printf("%s the results and logs of %s.\n", verb, fault.Count(len(c.Expired), "attempt"))
					if len(c.Cancelled) > 0 {
						a.out.Printf("%s what was still open: %s.\n", map[bool]string{true: "Would cancel", false: "Cancelled"}[o.DryRun], fault.Some(c.Cancelled))
					}
					if c.Forgotten != "" {
						a.out.Printf("Forgot %s, whose record is damaged.\n", c.Forgotten)
					}
					if len(c.Kept) > 0 {
						a.out.Printf("Kept for inspection: %s.\n", fault.Some(c.Kept))
					}
					if c.Gone > 0 {
						a.out.Printf("Kept the state of %s now gone; 'git dst gc --gone --dry-run' lists it.\n", fault.Count(c.Gone, "checkout"))
					}
				})
			}
		},
	}
}

func (a *app) collect(ctx context.Context, ids []string, o maintain.Options) (maintain.Collection, error) {
	r, err := a.open(ctx)
	if err != nil {
		return maintain.Collection{}, err
	}
	if len(ids) == 0 {
		return maintain.Collect(ctx, r, o)
	}
	return maintain.Remove(ctx, r, ids, o.DryRun)
}

func (a *app) removeGone(ctx context.Context, ids []string, dryRun bool) error {
	c, err := maintain.RemoveGone(ctx, ids, dryRun)
	if err != nil {
		return err
	}
	return a.report(ctx, c, func() {
		list := func(verb string, some []maintain.LeftState) {
			for _, r := range some {
				a.out.Printf("%s %s, of %s: %s.\n", verb, r.ID, terminal.Line(r.Checkout), terminal.Line(r.Contents()))
			}
		}
		list(map[bool]string{true: "Would remove", false: "Removed"}[dryRun], c.Removed)
		list(map[bool]string{true: "Would keep", false: "Kept"}[dryRun], c.Kept)
		if len(c.Kept) > 0 {
			a.notify("Run 'git dst adopt STATE' in a new clone to take one over, or 'git dst gc --gone STATE' to delete it with its work")
		} else if len(c.Removed) == 0 {
			a.out.Printf("No checkout that has state is gone.\n")
		}
	})
}
