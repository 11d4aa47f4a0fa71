package routing

import (
	"fmt"
	"math"
	"testing"
	"time"

	"git-dst/routing/money"
)

var now = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time { return now.Add(-d) }

const days = 24 * time.Hour

func eligibleCard() Card {
	return Card{Implementation, Features{"go", "fix", "known", "local", "tests", "clear", "low", "small"}, Setup{"builtin", "deepseek-flash", "high"}}
}

func autoPolicy() Policy { return Policy{DefaultConfig(), LevelAuto, true} }

func request(id string) Request {
	return Request{ID: id, Planned: []byte(id), Card: eligibleCard(), Executor: Auto, HasChecks: true}
}

func workerCase(id string, outcome Outcome, at time.Time) Case {
	return Case{ID: id, Card: eligibleCard(), Executor: Worker, Verdicts: []Verdict{{Outcome: outcome, At: at}}}
}

// learn records n worker cases that ended alike at one time.
func learn(s *Summary, n int, outcome Outcome, at time.Time) *Summary {
	for i := range n {
		s.Record(workerCase(fmt.Sprint(outcome, at.Unix(), i), outcome, at))
	}
	return s
}

// price records n accepted cases of one cost.
func price(s *Summary, n int, executor Executor, cost money.Amount) *Summary {
	for i := range n {
		c := workerCase(fmt.Sprint("priced", i), Accepted, ago(2*time.Hour))
		c.Executor, c.Cost = executor, &cost
		s.Record(c)
	}
	return s
}

// pool holds five of the coordinator's costs, from another domain and setup than eligibleCard's.
func pool(size string, cost money.Amount) *Summary {
	var s Summary
	for i := range 5 {
		c := workerCase(fmt.Sprint(i), Accepted, ago(time.Hour))
		c.Executor, c.Cost, c.Card.Domain, c.Card.Model, c.Card.ScopeSize = Coordinator, &cost, "rust", "other", size
		s.Record(c.Copies()[1])
	}
	return &s
}

func poorRecord() *Summary { return learn(new(Summary), 10, Rejected, ago(time.Hour)) }

func codes(reasons []Reason) string {
	var list []Code
	for _, r := range reasons {
		list = append(list, r.Code)
	}
	return join(list)
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9) {
		t.Errorf("%s = %.12g, want %.12g", what, got, want)
	}
}
