package cli

import (
	"context"
	"flag"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/maintain/doctor"
	"git-dst/flows/settings"
)

func doctorCommand() command {
	return command{
		name: "doctor", usage: "[--offline | --live]", summary: "Check that workers can run, and say how to fix what cannot",
		agents: mayRun("runtime", "live", "offline"),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			runtime := runtimesFlag(fs)
			live := fs.Bool("live", false, "also ask the provider for its models, which proves the key and costs nothing")
			var offline bool
			switchFlag(fs, "offline", "read no key and send nothing, which is the default", func(on bool) { offline, *live = on, !on })
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				s, report, err := a.examine(ctx, *runtime)
				if err != nil {
					return err
				}
				report.AddProvider(ctx, s, *live && !offline)
				return a.reportFindings(ctx, report)
			}
		},
	}
}

func runtimesFlag(fs *flag.FlagSet) *string {
	return fs.String("runtime", "", "require the `PROGRAM` codex or claude, or both")
}

// examine checks the machine, before any credential is touched.
func (a *app) examine(ctx context.Context, runtime string) (*settings.Settings, doctor.Report, error) {
	s, err := a.settings(ctx, nil)
	if err != nil {
		return nil, doctor.Report{}, err
	}
	runtimes, err := doctor.ParseRuntimes(runtime, s)
	if err != nil {
		return nil, doctor.Report{}, err
	}
	return s, doctor.Machine(ctx, a.repo, runtimes), nil
}

func (a *app) reportFindings(ctx context.Context, report doctor.Report) error {
	err := a.report(ctx, report, func() {
		for _, f := range report.Findings {
			switch f.Status {
			case doctor.OK:
				a.out.Paint(terminal.Green, "✓")
			case doctor.Note:
				a.out.Paint(terminal.Yellow, "!")
			case doctor.Failure:
				a.out.Paint(terminal.Red, "✗")
			}
			if a.out.Printf(" %-11s%s\n", f.Name, terminal.Line(f.Detail)); f.Fix != "" {
				margin := strings.Repeat(" ", 13)
				a.out.Printf("%s%s\n", margin, strings.ReplaceAll(sentence(f.Fix), "\n", "\n"+margin))
			}
		}
		a.out.Printf("%s\n", map[bool]string{true: "Ready.", false: "Readiness is incomplete."}[report.Ready])
	})
	if err == nil && !report.Ready {
		return statusOf(fault.Setup)
	}
	return err
}
