package simulation

import (
	"math"
	"time"

	"gonum.org/v1/gonum/mathext"

	"git-dst/routing"
)

// peer follows the documented rules of DeepSeek Team 0.13.0 at their defaults:
// cooldown, economics veto and quality veto. It has no trials, but a veto
// lapses as its evidence ages, which serves the same end.
//
// Its costs are typed by hand, so what it knows of them depends on its user.
type peer struct {
	costs   typed
	records map[string][]record
}

type typed int

const (
	noCosts      typed = iota
	meteredCosts       // the same figures that ours gets
	totalCosts         // with review and redoing counted in, which ours never sees
)

type record struct {
	at       time.Time
	traits   [6]string
	executor routing.Executor
	outcome  routing.Outcome
	cost     float64
}

func newPeer(costs typed) *peer { return &peer{costs, make(map[string][]record)} }

func traits(c routing.Card) [6]string {
	return [...]string{c.Localization, c.Coupling, c.Verification, c.Clarity, c.Risk, c.ScopeSize}
}

func (p *peer) learn(j job, executor routing.Executor) {
	outcome, cost := j.observed(executor)
	if p.costs == totalCosts {
		cost = j.cost(executor)
	}
	p.records[j.card.Domain] = append(p.records[j.card.Domain], record{j.at, traits(j.card), executor, outcome, cost})
}

func (p *peer) choose(j job) routing.Executor {
	records := p.records[j.card.Domain]
	if paused(records, j.at) {
		return routing.Coordinator
	}
	var worker, own struct{ weight, cost, accepted float64 }
	ours := traits(j.card)
	for i := range records {
		r, side := &records[i], &own
		if r.executor == routing.Worker {
			side = &worker
		}
		w := r.weight(&ours, j.at)
		side.weight += w
		side.cost += w * r.cost
		if r.outcome == routing.Accepted {
			side.accepted += w
		}
	}
	dear := p.costs != noCosts && min(worker.weight, own.weight) >= 5 && 1-(worker.cost/worker.weight)/(own.cost/own.weight) < 0.1
	// The upper bound is below 0.7 when more than 97.5% of the posterior is.
	poor := worker.weight >= 10 && mathext.RegIncBeta(1+worker.accepted, 1+worker.weight-worker.accepted, 0.7) > 0.975
	if dear || poor {
		return routing.Coordinator
	}
	return routing.Worker
}

// weight has no cut-off for age: nothing in one year is older than 365 days.
func (r *record) weight(traits *[6]string, now time.Time) float64 {
	same := 0.0
	for i := range traits {
		if traits[i] == r.traits[i] {
			same++
		}
	}
	if same/6 < 0.6 {
		return 0
	}
	return same / 6 * math.Exp2(-float64(now.Unix()-r.at.Unix())/(90*24*60*60))
}

func paused(records []record, now time.Time) bool {
	const pause = 300 * time.Second
	var reworks []time.Time // newest first
	for i := len(records) - 1; i >= 0 && now.Sub(records[i].at) < 2*pause; i-- {
		switch r := records[i]; r.outcome {
		case routing.Rejected:
			if now.Sub(r.at) < pause {
				return true
			}
		case routing.Rework:
			reworks = append(reworks, r.at)
		}
	}
	for ; len(reworks) >= 3; reworks = reworks[1:] {
		if now.Sub(reworks[0]) < pause && reworks[0].Sub(reworks[2]) <= pause {
			return true
		}
	}
	return false
}
