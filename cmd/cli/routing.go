package cli

import (
	"context"
	"flag"
	"strings"
	"text/tabwriter"

	"git-dst/cmd/terminal"
	"git-dst/flows/repo"
	"git-dst/flows/route"
)

func routingCommands() []command {
	return []command{{
		name: "routing", summary: "See and steer who does which work",
		sub: []command{
			routingStatusCommand(), routingStatsCommand(), routingRecommendCommand(), routingConfigCommand(), routingConfigureCommand(),
			routingEvaluateCommand(), routingExportCommand(), routingImportCommand(), routingBudgetCommand(),
		},
	}}
}

// reader is the setup of a command that takes no arguments, reads one thing and shows it.
func reader[T any](read func(context.Context, *repo.Repo) (T, error), render func(*app, T)) func(*app, *flag.FlagSet) runner {
	return func(a *app, fs *flag.FlagSet) runner {
		a.commonFlags(fs)
		return func(ctx context.Context, args []string) error {
			if err := atMost(0, args, fs); err != nil {
				return err
			}
			r, err := a.open(ctx)
			if err != nil {
				return err
			}
			value, err := read(ctx, r)
			if err != nil {
				return err
			}
			return a.report(ctx, value, func() { render(a, value) })
		}
	}
}

// printTable prints rows in columns, under the first.
func (a *app) printTable(rows [][]string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = terminal.Line(cell)
		}
		_, _ = w.Write([]byte(strings.Join(row, "\t") + "\n")) // to memory
	}
	_ = w.Flush()
	heading, body, _ := strings.Cut(text.String(), "\n")
	a.out.Paint(terminal.Bold, "%s\n", heading)
	a.out.Printf("%s", body)
}

func routingStatusCommand() command {
	return command{
		name: "status", summary: "Show the mode, the size of the record, and what is paused",
		agents: mayRun(),
		setup: reader(route.ReadStatus, func(a *app, s route.Status) {
			access := map[bool]string{true: "may write", false: "are read-only"}[s.FullAccess]
			a.out.Printf("Mode %s, delegation level %s; workers %s.\n", s.Mode, s.Level, access)
			a.out.Printf("Workers' record: %s.\n", s.Worker)
			for _, pause := range s.Admission.ActiveCooldowns {
				a.out.Paint(terminal.Yellow, "Paused until %s: %s\n", pause.Until.Local().Format("2006-01-02 15:04:05"), terminal.Line(pause.Family.String()))
			}
			for _, source := range s.Sources {
				a.out.Printf("Imported %s from %s, reliability %v.\n", source.ID, terminal.Line(source.URL), source.Reliability)
			}
		}),
	}
}
