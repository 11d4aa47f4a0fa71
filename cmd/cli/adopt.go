package cli

import (
	"context"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/maintain"
	"git-dst/flows/repo"
)

func adoptCommand() command {
	return command{
		name: "adopt", usage: "[STATE]", summary: "Take over the tasks, settings and receipts of a checkout that is gone",
		help: `
Run it in the clone that replaces that checkout. STATE is needed only if there are
several; 'git dst gc --gone --dry-run' lists them. The settings come with any access
that you had granted. A checkout that exists, or was only moved, keeps its state.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return func(ctx context.Context, args []string) (err error) {
				if err := atMost(1, args, fs); err != nil {
					return err
				}
				// Not a.open, which would offer what is being taken.
				if a.repo, err = repo.Open(ctx, a.dir); err != nil {
					return err
				}
				adopted, err := maintain.Adopt(ctx, a.repo, append(args, "")[0])
				if err != nil {
					return err
				}
				return a.report(ctx, adopted, func() { a.printAdoption(adopted) })
			}
		},
	}
}

func (a *app) printAdoption(adopted maintain.Adoption) {
	a.out.Printf("Took over from %s: %s.\n", terminal.Line(adopted.Checkout), terminal.Line(adopted.Contents()))
	if adopted.SetAside != "" {
		a.out.Printf("The state that this checkout had is set aside; 'git dst adopt %s' goes back to it.\n", adopted.SetAside)
	}
	if adopted.Settings {
		a.notify("'git dst config show --effective' lists the settings now in force")
	}
	if adopted.Unpushed > 0 {
		a.notify("'git dst push' sends the receipts of the commits that the remote has")
	}
	a.err.Printf("Next: git dst status\n")
}
