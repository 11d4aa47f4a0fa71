package cli

import (
	"context"
	"flag"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/route/models"
)

func rolesCommand() command {
	return command{
		name: "roles", summary: "List the roles on offer, and each provider's models and efforts",
		agents: mayRunWithAnyFlag(),
		help: `
Each provider that has its key is asked for its list, which costs nothing.
A role is a [roles.NAME] table in your settings; see docs/teams.md.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			flags := settingFlags(fs, "team", "provider", "model")
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				s, err := r.Settings(ctx, flags)
				if err != nil {
					return err
				}
				catalog, err := models.List(ctx, s)
				if err != nil {
					return err
				}
				return a.report(ctx, catalog, func() { a.printCatalog(catalog) })
			}
		},
	}
}

func (a *app) printCatalog(c models.Catalog) {
	a.out.Paint(terminal.Bold, "Roles")
	a.out.Printf("  team: %s\n", terminal.Line(c.Team))
	for _, r := range c.Roles {
		a.out.Printf("  %-12s %s  %s\n", r.Name, terminal.Line(r.Traits()), terminal.Line(runsOn(r.Provider, r.Model, r.Effort)))
		if r.Description != "" {
			a.out.Paint(terminal.Dim, "  %-12s %s\n", "", terminal.Line(r.Description))
		}
		if r.Problem != "" {
			a.out.Paint(terminal.Red, "  %-12s cannot run: %s\n", "", terminal.Line(r.Problem))
		}
	}
	for _, p := range c.Providers {
		a.out.Paint(terminal.Bold, "\n%s\n", p.Name)
		if p.Problem != "" {
			a.out.Indent(terminal.Line(p.Problem))
		}
		for _, m := range p.Models {
			a.out.Indent(terminal.Line(m.String()))
		}
	}
	a.out.Printf("\nDefault: %s on %s. Teams: %s.\n", terminal.Line(c.Model), terminal.Line(c.Provider), strings.Join(c.Teams, ", "))
}
