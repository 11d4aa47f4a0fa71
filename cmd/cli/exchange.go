package cli

import (
	"context"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/provenance"
)

func pushCommand() command {
	return command{
		name: "push", usage: "[REMOTE]", summary: "Send a remote the receipts of the commits that it has",
		agents: mayRun(),
		help: `
Its receipts are merged with yours first, and nothing is forced. With the Git
hooks installed, 'git push' does this by itself, just after it ends.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return func(ctx context.Context, args []string) error {
				if err := atMost(1, args, fs); err != nil {
					return err
				}
				x, err := provenance.Push(ctx, a.dir, first(args))
				if err != nil {
					return err
				}
				return a.report(ctx, x, func() {
					a.out.Printf("Sent %s to %s, and received %d.\n", fault.Count(x.Sent, "receipt"), terminal.Line(x.Remote), x.Received)
					if x.Held > 0 {
						a.out.Printf("Kept %s back: push the commits first, then run this again.\n", fault.Count(x.Held, "receipt"))
					}
				})
			}
		},
	}
}

func fetchCommand() command {
	return command{
		name: "fetch", usage: "[--matching RANGE] [REMOTE]", summary: "Merge a remote's receipts into yours",
		agents: mayRun("matching"),
		help: `
Git fetches no notes by itself. REMOTE is a name or a URL. From a fork, use
--matching: it takes no waiver, and only receipts that match those commits.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			matching := fs.String("matching", "", "take only receipts that match the content of `RANGE`")
			return func(ctx context.Context, args []string) (err error) {
				if err := atMost(1, args, fs); err != nil {
					return err
				}
				var x *provenance.Exchange
				if *matching == "" {
					x, err = provenance.Fetch(ctx, a.dir, first(args))
				} else {
					x, err = provenance.Import(ctx, a.dir, first(args), *matching)
				}
				if err != nil {
					return err
				}
				return a.report(ctx, x, func() {
					a.out.Printf("Received %s from %s.\n", fault.Count(x.Received, "receipt"), terminal.Line(x.Remote))
				})
			}
		},
	}
}
