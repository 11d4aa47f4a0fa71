package cli

import (
	"context"
	"flag"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/route"
)

func routingConfigCommand() command {
	return command{
		name: "config", summary: "Show this project's routing settings",
		agents: mayRun(),
		setup: reader(func(_ context.Context, r *repo.Repo) (route.Config, error) { return route.ReadConfig(r) },
			func(a *app, cfg route.Config) {
				for _, s := range cfg.Settings() {
					a.out.Printf("%-40s # %s\n", s.Key+" = "+s.Value, s.Help)
				}
			}),
	}
}

func routingConfigureCommand() command {
	return command{
		name: "configure", usage: "--KEY VALUE...", summary: "Change this project's routing settings",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			changes := map[string]string{}
			for _, s := range route.Defaults() {
				fs.Func(strings.ReplaceAll(s.Key, "_", "-"), s.Help+"; by default "+s.Value, func(value string) error {
					changes[s.Key] = value
					return nil
				})
			}
			return func(ctx context.Context, args []string) error {
				if len(args) > 0 || len(changes) == 0 {
					return fault.BadInput.Errorf("each setting is a flag, as in --recovery-rate 0.2").Next(helpOn(fs.Name()).Saying("to list them"))
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				cfg, err := route.Configure(ctx, r, changes)
				if err != nil {
					return err
				}
				return a.report(ctx, cfg, func() {
					for _, s := range cfg.Settings() {
						if _, changed := changes[s.Key]; changed {
							a.out.Printf("%s = %s\n", s.Key, s.Value)
						}
					}
				})
			}
		},
	}
}
