package simulation

import (
	"math"

	"git-dst/routing"
	"git-dst/routing/money"
)

// A policy chooses an executor, and then learns how the job went.
type policy interface {
	choose(job) routing.Executor
	learn(job, routing.Executor)
}

// fixed is a policy that learns nothing.
type fixed func(job) bool

func (f fixed) choose(j job) routing.Executor {
	if f(j) {
		return routing.Worker
	}
	return routing.Coordinator
}

func (fixed) learn(job, routing.Executor) {}

func always() policy { return fixed(func(job) bool { return true }) }
func never() policy  { return fixed(func(job) bool { return false }) }

// oracle knows each family's true rate and mean costs, but not a job's luck.
func oracle() policy { return fixed(func(j job) bool { return j.expected < j.size }) }

// ours drives the routing package as the product does.
type ours struct {
	policy    routing.Policy
	summaries map[routing.Family]*routing.Summary
}

func newOurs(cfg routing.Config) *ours {
	return &ours{routing.Policy{Config: cfg, Level: routing.LevelAuto, FullAccess: true}, make(map[routing.Family]*routing.Summary)}
}

func (o *ours) summary(f routing.Family) *routing.Summary {
	if o.summaries[f] == nil {
		o.summaries[f] = new(routing.Summary)
	}
	return o.summaries[f]
}

func (o *ours) choose(j job) routing.Executor {
	s := o.summary(j.card.Family())
	d := s.Decide(routing.Request{ID: j.id, Card: j.card, Executor: routing.Auto, HasChecks: true, Pool: o.summary(j.card.Family().Pool())}, o.policy, j.at)
	if d.Resolved == routing.Worker && s.Launch(d, o.policy, j.at) == nil {
		return routing.Worker
	}
	return routing.Coordinator
}

func (o *ours) learn(j job, executor routing.Executor) {
	outcome, cost := j.observed(executor)
	c := routing.Case{ID: j.id, Card: j.card, Executor: executor,
		Verdicts: []routing.Verdict{{Outcome: outcome, At: j.at}}, Cost: new(money.Amount(math.Round(cost * 1e6)))}
	for _, c := range c.Copies() {
		o.summary(c.Card.Family()).Record(c)
	}
}

// observed is what a policy gets to know: the verdict, and the meter's reading.
func (j job) observed(executor routing.Executor) (routing.Outcome, float64) {
	if executor == routing.Worker {
		return j.outcome, j.tokens
	}
	return routing.Accepted, j.ownCost
}
