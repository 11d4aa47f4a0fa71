package cli

import (
	"context"
	"flag"
	"os"

	"golang.org/x/term"

	"git-dst/flows/settings"
	"git-dst/flows/settings/auth"
)

func setupCommand() command {
	return command{
		name: "setup", usage: "[--provider NAME --model NAME] [--no-key] [--with-sandbox]", summary: "Check this machine, and ask for a key",
		agents: mayRun("runtime", "no-key", "with-sandbox=false"),
		help:   "It saves --provider and --model for all projects. Only --with-sandbox uses sudo.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			install, runtime, flags := withSandboxFlag(fs), runtimesFlag(fs), settingFlags(fs, "provider", "model")
			noKey := fs.Bool("no-key", false, "do not ask for a key")
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				if err := install(ctx); err != nil {
					return err
				}
				if err := settings.Choose(flags); err != nil {
					return err
				}
				s, report, err := a.examine(ctx, *runtime)
				if err != nil {
					return err
				}
				if report.Sandboxed() && !*noKey {
					if err := a.offerKey(ctx, s); err != nil {
						return err
					}
				}
				report.AddProvider(ctx, s, false)
				return a.reportFindings(ctx, report)
			}
		},
	}
}

// offerKey asks for the key that is missing, if there is a terminal to ask on.
func (a *app) offerKey(ctx context.Context, s *settings.Settings) error {
	p, unknown := s.ChosenProvider() // which the report goes on to say
	if missing := unknown == nil && auth.Missing(p); !missing || !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil
	}
	key, err := a.readKey(ctx, p, false)
	if err != nil || len(key) == 0 {
		return err
	}
	return auth.Save(p, string(key))
}
