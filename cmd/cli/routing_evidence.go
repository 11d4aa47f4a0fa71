package cli

import (
	"context"
	"flag"
	"os"

	"git-dst/flows/fault"
	"git-dst/flows/route"
)

func routingImportCommand() command {
	return command{
		name: "import", usage: "--source-id ID --source-url URL --sha256 HEX FILE", summary: "Learn from outcomes measured elsewhere",
		help: `
FILE, or - for standard input, is JSON in the format deepseek-team-evidence or
swe-bench; docs/routing.md describes both. One bad row refuses the whole file.
Importing it again changes nothing.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			source := route.NewSource()
			fs.StringVar(&source.ID, "source-id", "", "your name `ID` for this file")
			fs.StringVar(&source.URL, "source-url", "", "the https `URL` that it came from; it is recorded, never fetched")
			fs.StringVar(&source.SHA256, "sha256", "", "the SHA-256 that it must have, in `HEX`")
			fs.Float64Var(&source.Reliability, "reliability", source.Reliability, "the `WEIGHT` of one of its cases, from 0 to 1; by default 0.5")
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
				result, err := route.Import(ctx, r, in, source)
				if err != nil {
					return err
				}
				return a.report(ctx, result, func() {
					if result.Repeat {
						a.out.Printf("%s is imported already; nothing was changed.\n", source.ID)
					} else {
						a.out.Printf("Imported %s from %s of %s.\n", fault.Count(result.Cases, "worker case"), fault.Count(result.Rows, "row"), source.ID)
					}
				})
			}
		},
	}
}

func routingExportCommand() command {
	return command{
		name: "export", usage: "[FILE]", summary: "Write this project's cases as evidence for another",
		agents: mayRun("source-family"),
		help: `
The cases go to standard output, or replace FILE, which only you can read. They
hold cards, outcomes and costs: no brief, path or code, and nothing imported.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			family := fs.String("source-family", "git-dst", "the `NAME` under which an importer caps their weight; by default git-dst")
			return func(ctx context.Context, args []string) error {
				if err := atMost(1, args, fs); err != nil {
					return err
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				if len(args) == 0 || args[0] == "-" {
					_, err := route.Export(r, os.Stdout, *family)
					return err
				}
				written := struct {
					File  string `json:"file"`
					Cases int    `json:"cases"`
				}{File: args[0]}
				if written.Cases, err = route.ExportFile(r, written.File, *family); err != nil {
					return err
				}
				return a.report(ctx, written, func() { a.out.Printf("Wrote %s to %s.\n", fault.Count(written.Cases, "case"), written.File) })
			}
		},
	}
}
