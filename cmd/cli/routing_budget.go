package cli

import (
	"context"
	"flag"

	"git-dst/flows/repo"
	"git-dst/flows/route"
)

func routingBudgetCommand() command {
	return command{
		name: "budget", usage: "[--month YYYY-MM]", summary: "Show what experiments have reserved and spent",
		agents: mayRun("month"),
		help:   "'git dst run --best-of N' reserves money. What it has not spent returns when its task closes.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			month := fs.String("month", "", "show the UTC month `YYYY-MM`, not this one")
			read := func(_ context.Context, r *repo.Repo) (route.Budget, error) { return route.ReadBudget(r, *month) }
			return reader(read, (*app).printBudget)(a, fs)
		},
	}
}

func (a *app) printBudget(b route.Budget) {
	a.out.Printf("%s: %s of %s is available; %s is spent and %s reserved. One experiment may spend %s.\n",
		b.Month, b.Available.Exact(), b.Budget.Exact(), b.Spent.Exact(), b.Reserved.Exact(), b.Each.Exact())
	if b.Overrun {
		a.out.Printf("An experiment spent more than that, which closes the month.\n")
	}
	if len(b.Reservations) == 0 {
		return
	}
	rows := [][]string{{"TASK", "STATE", "RESERVED", "SPENT"}}
	for _, r := range b.Reservations {
		rows = append(rows, []string{r.ID, string(r.State), r.Amount.Exact(), r.Spent.Exact()})
	}
	a.printTable(rows)
}
