package cli

import (
	"context"
	"flag"
	"io"
	"os"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/route"
)

func routingRecommendCommand() command {
	return command{
		name: "recommend", usage: "FILE", summary: "Say who would do each deliverable of a plan, and why",
		agents: mayRunWithAnyFlag(),
		help:   "FILE is a plan, or - for standard input. Work that names no executor is routed. Nothing is registered.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			flags := settingFlags(fs, "access", "delegation_level", "effort", "model", "provider", "runtime")
			return func(ctx context.Context, args []string) error {
				in, err := a.fileOperand(ctx, args, fs)
				if err != nil {
					return err
				}
				defer in.Close()
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				decisions, err := route.Recommend(r, in, flags)
				if err != nil {
					return err
				}
				return a.report(ctx, decisions, func() {
					for _, decision := range decisions {
						a.out.Paint(terminal.Bold, "%s\n", decision.ID)
						a.out.Indent(decision.String())
					}
				})
			}
		},
	}
}

// fileOperand opens a command's one argument: a file, or - for standard input.
func (a *app) fileOperand(ctx context.Context, args []string, fs *flag.FlagSet) (io.ReadCloser, error) {
	switch {
	case len(args) != 1:
		return nil, fault.BadInput.Errorf("one file is needed").Next(helpOn(fs.Name()))
	case args[0] == "-":
		return a.stdin(ctx), nil
	}
	in, err := os.Open(args[0])
	return in, fault.NotFound.Wrap(err)
}
