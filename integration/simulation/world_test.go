package simulation

import (
	"math/rand/v2"
	"strconv"
	"time"

	"git-dst/routing"
)

// Costs are in units of the coordinator doing one small deliverable itself.
// A medium deliverable costs three times as much in every respect.
const (
	mediumSize  = 3
	reviewCost  = 0.10 // of every worker result
	cheapTokens = 0.05
	dearTokens  = 1.20
)

const year = 365 * 24 * time.Hour

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// A scenario is a kind of year.
type scenario struct {
	name   string
	perDay float64 // deliverables in each family
	waste  float64 // the cost of review wasted on a failed result, on top of redoing it
}

// A family's acceptance rate moves evenly from early to late between two
// fractions of the year.
type family struct {
	domain      string
	early, late float64
	from, to    float64
	tokens      float64
}

func (f family) rate(t float64) float64 {
	switch {
	case t <= f.from:
		return f.early
	case t >= f.to:
		return f.late
	}
	return f.early + (f.late-f.early)*(t-f.from)/(f.to-f.from)
}

func families(r *rand.Rand) []family {
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*r.Float64() }
	good := func() float64 { return between(0.80, 0.97) }
	poor := func() float64 { return between(0.10, 0.45) }
	stable := func(name string, rate, tokens float64) family { return family{name, rate, rate, 0, 0, tokens} }
	jump := func(name string, early, late float64) family {
		at := between(0.25, 0.75)
		return family{name, early, late, at, at, cheapTokens}
	}
	return []family{
		stable("good", good(), cheapTokens),
		stable("good too", good(), cheapTokens),
		stable("middling", between(0.50, 0.75), cheapTokens),
		stable("poor", poor(), cheapTokens),
		stable("dear", good(), dearTokens),
		jump("improves", poor(), good()),
		jump("breaks", good(), poor()),
		{"decays", good(), poor(), 0, 1, cheapTokens},
	}
}

// A job carries its outcome with it, so that every policy meets the same luck.
type job struct {
	id       string
	at       time.Time
	card     routing.Card
	size     float64
	rate     float64
	outcome  routing.Outcome // if a worker does it
	tokens   float64         // what the worker's meter would read
	ownCost  float64         // what the coordinator would spend
	kept     bool            // by the coordinator, whatever the policy
	expected float64         // the mean cost of delegating, for the oracle
	waste    float64
}

func (j job) cost(executor routing.Executor) float64 {
	switch {
	case executor == routing.Coordinator:
		return j.ownCost
	case j.outcome == routing.Accepted:
		return j.tokens + reviewCost*j.size
	}
	return j.tokens + (reviewCost+j.waste)*j.size + j.ownCost
}

// jobs draws a year of eligible work, in order of time. One job in twenty is
// kept by the coordinator under every policy, as small tasks are; without those
// no policy would ever learn what the coordinator costs.
func (s scenario) jobs(seed uint64) (jobs []job) {
	r := rand.New(rand.NewPCG(seed, 0))
	all := families(r)
	noisy := func(mean float64) float64 { return mean * (0.5 + r.Float64()) }
	for t := 0.0; ; {
		if t += r.ExpFloat64() / (365 * s.perDay * float64(len(all))); t >= 1 {
			return jobs
		}
		f := all[r.IntN(len(all))]
		j := job{id: strconv.Itoa(len(jobs)), at: start.Add(time.Duration(t * float64(year))), card: card(r, f.domain),
			size: 1, rate: f.rate(t), outcome: routing.Accepted, waste: s.waste}
		if j.card.ScopeSize == "medium" {
			j.size = mediumSize
		}
		if r.Float64() >= j.rate {
			j.outcome = either(r, 0.5, routing.Rework, routing.Rejected)
		}
		j.tokens, j.ownCost = noisy(f.tokens*j.size), noisy(j.size)
		j.expected = j.size * (f.tokens + reviewCost + (1-j.rate)*(1+s.waste))
		j.kept = r.IntN(20) == 0
		jobs = append(jobs, j)
	}
}

func card(r *rand.Rand, domain string) routing.Card {
	return routing.Card{Kind: routing.Implementation, Features: routing.Features{
		Domain: domain, Operation: "fix", Verification: "tests", Clarity: "clear",
		Localization: either(r, 0.7, "known", "partial"),
		Coupling:     either(r, 0.7, "local", "component"),
		Risk:         either(r, 0.7, "low", "medium"),
		ScopeSize:    either(r, 0.6, "small", "medium"),
	}}
}

func either[T any](r *rand.Rand, chance float64, a, b T) T {
	if r.Float64() < chance {
		return a
	}
	return b
}
