package routing

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"git-dst/routing/money"
)

func TestLabel(t *testing.T) {
	for _, tt := range []struct {
		verdicts []Verdict
		want     Totals
	}{
		{nil, Totals{Unlabelled: 1}},
		{[]Verdict{{Outcome: Infrastructure}, {Outcome: Cancelled}}, Totals{Unlabelled: 1}},
		{[]Verdict{{Outcome: Infrastructure}, {Outcome: Accepted}}, Totals{Accepted: 1}},
		{[]Verdict{{Outcome: Rework}, {Outcome: Rework}, {Outcome: Accepted}}, Totals{Failed: 1}},
		{[]Verdict{{Outcome: Accepted}, {Outcome: Rejected, Cause: CauseWorker}}, Totals{Failed: 1}},
		{[]Verdict{{Outcome: Rework, Cause: CauseBrief}, {Outcome: Accepted}}, Totals{Unlabelled: 1}},
		{[]Verdict{{Outcome: Rejected, Cause: CauseEnvironment}}, Totals{Unlabelled: 1}},
		{[]Verdict{{Outcome: Rework, Cause: CauseBrief}, {Outcome: Rejected}}, Totals{Failed: 1}},
	} {
		if got := (Case{Verdicts: tt.verdicts, Cost: new(money.Amount)}).Totals(); got != tt.want {
			t.Errorf("%v counts as %+v, want %+v", tt.verdicts, got, tt.want)
		}
	}
}

func TestCooldown(t *testing.T) {
	secondsAgo := func(outcome Outcome, seconds ...time.Duration) *Summary {
		s := new(Summary)
		for _, n := range seconds {
			learn(s, 1, outcome, ago(n*time.Second))
		}
		return s
	}
	thrice, excused := new(Summary), new(Summary)
	c := workerCase("a", Rework, now)
	c.Verdicts = slices.Repeat(c.Verdicts, 3)
	thrice.Record(c)
	c.Verdicts = []Verdict{{Rejected, CauseBrief, now}}
	excused.Record(c)

	for _, tt := range []struct {
		name string
		s    *Summary
		left time.Duration // in seconds
	}{
		{"a rejection", secondsAgo(Rejected, 100), 200},
		{"a rejection, over", secondsAgo(Rejected, 300), 0},
		{"a rejection and many acceptances", learn(secondsAgo(Rejected, 100), 64, Accepted, now), 200},
		{"a rejection of the brief", excused, 0},
		{"two reworks", secondsAgo(Rework, 20, 10), 0},
		{"three reworks", secondsAgo(Rework, 30, 20, 10), 290},
		{"three reworks, far apart", secondsAgo(Rework, 400, 20, 10), 0},
		{"a fourth does not shorten it", secondsAgo(Rework, 500, 490, 250, 10), 50},
		{"one case reworked thrice", thrice, 0},
	} {
		pause, ok := tt.s.Cooldown(DefaultConfig(), now)
		if ok != (tt.left > 0) || ok && pause.Until.Sub(now) != tt.left*time.Second {
			t.Errorf("%s: paused is %v until %v, want %d s more", tt.name, ok, pause.Until, tt.left)
		}
	}
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// randomCard returns any of the 48 shapes that are admitted for documentation.
func randomCard(r *rand.Rand) Card {
	c := eligibleCard()
	c.Kind, c.Localization, c.Coupling = Documentation, pick(r, "known", "partial"), pick(r, "local", "component")
	c.Verification, c.Risk, c.ScopeSize = pick(r, "tests", "reproducer", "manual"), pick(r, "low", "medium"), pick(r, "small", "medium")
	return c
}

func encode(tb testing.TB, s Summary) []byte {
	tb.Helper()
	data, err := json.Marshal(s)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestUpdatesRebuildsAndMergesAgree(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		var updated Summary
		cases := make([]Case, 1+r.IntN(200))
		for i := range cases {
			cases[i] = Case{ID: strconv.Itoa(i), Card: randomCard(r), Executor: pick(r, Worker, Worker, Coordinator, NativeAgent)}
			updated.Record(cases[i])
		}
		at := now
		for range 3 * len(cases) {
			at = at.Add(pick(r, 0, time.Second, time.Hour, 2*days))
			c := &cases[r.IntN(len(cases))]
			before := *c
			c.Verdicts = append(slices.Clip(c.Verdicts), Verdict{pick(r, Outcomes()...), pick(r, Causes()...), at})
			c.Cost = pick(r, nil, new(money.Amount(r.IntN(1000))))
			updated.Forget(before)
			updated.Record(*c)
		}

		var rebuilt, decoded Summary
		var halves [2]Summary
		for _, i := range r.Perm(len(cases)) {
			rebuilt.Record(cases[i])
			halves[r.IntN(2)].Record(cases[i])
		}
		halves[0].Merge(halves[1])
		want := encode(t, rebuilt)
		if err := json.Unmarshal(want, &decoded); err != nil {
			t.Fatal(err)
		}
		for name, s := range map[string]Summary{"updated": updated, "merged": halves[0], "decoded": decoded} {
			if got := encode(t, s); !slices.Equal(got, want) {
				t.Fatalf("seed %d: the %s summary is\n%s\nand the rebuilt one\n%s", seed, name, got, want)
			}
		}
	}
}

func TestSummaryStopsGrowing(t *testing.T) {
	var s Summary
	for week := range 52 * 20 {
		learn(&s, 1, Accepted, now.Add(time.Duration(week)*7*days))
	}
	if len(s.Recent) != recentCases || len(s.Series) != 1 || len(s.Series[0].Tallies) != maxPeriods {
		t.Errorf("after twenty years the summary is %s", encode(t, s))
	}
}

// BenchmarkDecide decodes the summary of 100,000 cases of one family, and decides.
func BenchmarkDecide(b *testing.B) {
	for _, bb := range []struct {
		name string
		card func(*rand.Rand) Card
		span time.Duration
	}{
		{"1 shape, 1 year", func(*rand.Rand) Card { return eligibleCard() }, 365 * days},
		{"48 shapes, 1 year", randomCard, 365 * days},
		{"48 shapes, 10 years", randomCard, 3650 * days},
	} {
		b.Run(bb.name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 0))
			var s Summary
			for i := range 100_000 {
				c := workerCase(strconv.Itoa(i), pick(r, Accepted, Accepted, Accepted, Rework), ago(time.Duration(r.Int64N(int64(bb.span)))))
				c.Card, c.Executor, c.Cost = bb.card(r), pick(r, Worker, Worker, Coordinator), new(money.Amount(r.IntN(10_000)))
				s.Record(c)
			}
			data, ask := encode(b, s), request("a")
			for b.Loop() {
				var s Summary
				if err := json.Unmarshal(data, &s); err != nil {
					b.Fatal(err)
				}
				s.Decide(ask, autoPolicy(), now)
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
}
