package cli

import (
	"context"
	"fmt"
	"strconv"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/route"
)

func routingStatsCommand() command {
	return command{
		name: "stats", summary: "Show what to delegate here, at which effort, and what it has cost",
		agents: mayRun(),
		help: `
ACCEPTED is the estimated share of results that pass their first review. WORKER and
YOU are the mean cost of a case; 'git dst done --cost' reports yours. The advice is
delegate (* marks the best setup for that work), try, paused, keep:quality or keep:cost.`,
		setup: reader(func(_ context.Context, r *repo.Repo) (route.Stats, error) { return route.ReadStats(r) }, (*app).printStats),
	}
}

func (a *app) printStats(s route.Stats) {
	if len(s.Families) == 0 {
		a.out.Printf("Nothing is recorded yet. Every accept, rework and reject adds to the record.\n")
	} else {
		rows := [][]string{{"WORK", "MODEL", "EFFORT", "CASES", fmt.Sprintf("ACCEPTED (%.4g%%)", 100*s.Confidence), "WORKER", "YOU", "SPENT", "ADVICE"}}
		imported := false
		for _, f := range s.Families {
			imported = imported || f.ExternalWeight > 0
			model, advice, rate := f.Model, string(f.Advice), "unknown"
			if f.Runtime != "" && f.Runtime != "builtin" {
				model += " via " + f.Runtime
			}
			if f.Best {
				advice += " *"
			}
			if f.LocalWeight+f.ExternalWeight > 0 {
				rate = f.Rate()
			}
			rows = append(rows, []string{f.Work(), model, f.Effort, strconv.Itoa(f.Accepted + f.Failed), rate,
				f.WorkerCost.String(), f.CoordinatorCost.String(), f.Cost(), advice})
		}
		a.printTable(rows)
		if imported {
			a.out.Printf("\nCASES counts only this project's; ACCEPTED also weighs imported evidence.\n")
		}
		a.out.Printf("\nWorkers: %s.\n", s.Worker)
	}
	if m := s.Metered; m.Tasks > 0 {
		cost := m.WorkerCost.Exact()
		if m.Unpriced > 0 {
			cost = "at least " + cost
		}
		a.out.Printf("In %s where both were metered, the coordinator used %d tokens, and workers %d for %s.\n",
			fault.Count(int(m.Tasks), "task"), m.CoordinatorTokens, m.WorkerTokens, cost)
	}
}

func routingEvaluateCommand() command {
	return command{
		name: "evaluate", summary: "Score how well acceptance was predicted",
		agents: mayRun(),
		help:   "Cases are replayed in order of time, and each is predicted before its outcome is learned.",
		setup: reader(func(_ context.Context, r *repo.Repo) (route.Evaluation, error) { return route.Evaluate(r) },
			func(a *app, e route.Evaluation) {
				if e.Predictions == 0 {
					a.out.Printf("No worker's result has been judged yet, so there is nothing to score.\n")
					return
				}
				a.out.Printf("%s: Brier score %.3f, log loss %.3f. Lower is better; a coin gets 0.250 and 0.693.\n\n",
					fault.Count(e.Predictions, "prediction"), *e.Brier, *e.LogLoss)
				rows := [][]string{{"PREDICTED", "OBSERVED", "CASES"}}
				for _, bin := range e.Calibration {
					if bin.Cases > 0 {
						rows = append(rows, []string{fmt.Sprintf("%.0f%%", 100*bin.Predicted), fmt.Sprintf("%.0f%%", 100*bin.Observed), strconv.Itoa(bin.Cases)})
					}
				}
				a.printTable(rows)
			}),
	}
}
