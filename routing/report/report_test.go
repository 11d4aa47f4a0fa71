package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"git-dst/routing"
	"git-dst/routing/money"
)

var now = time.Date(2030, 6, 1, 0, 0, 0, 0, time.UTC)

func verdict(outcome routing.Outcome, second time.Duration) routing.Verdict {
	return routing.Verdict{Outcome: outcome, At: now.Add(second * time.Second)}
}

func worked(id string, verdicts ...routing.Verdict) routing.Case {
	return routing.Case{ID: id, Executor: routing.Worker, Verdicts: verdicts, Cost: new(money.Amount(10))}
}

func TestEvaluateIsChronological(t *testing.T) {
	own := worked("own", verdict(routing.Accepted, 0))
	own.Executor = routing.Coordinator
	e := Evaluate([]routing.Case{
		worked("d", verdict(routing.Accepted, 4)),                             // sees a corrected: 3/5
		worked("c", verdict(routing.Accepted, 2)),                             // sees a and b accepted: 3/4
		worked("a", verdict(routing.Accepted, 1), verdict(routing.Rework, 3)), // sees nothing: 1/2
		worked("b", verdict(routing.Accepted, 1)),                             // nor does this
		worked("e", verdict(routing.Cancelled, 0)),
		own,
	}, routing.DefaultConfig())
	brier, loss := (0.25+0.25+0.0625+0.16)/4, -math.Log(0.5*0.5*0.75*0.6)/4
	if e.Predictions != 4 || math.Abs(*e.Brier-brier) > 1e-6 || math.Abs(*e.LogLoss-loss) > 1e-6 {
		t.Errorf("%d predictions score %v and %v, want 4, %v and %v", e.Predictions, *e.Brier, *e.LogLoss, brier, loss)
	}
	if e.Calibration[5].Observed == 0 || e.Calibration[7].Cases != 1 || e.Calibration[7].Observed != 1 {
		t.Errorf("calibration is %+v", e.Calibration)
	}
	if want := (routing.Totals{Accepted: 3, Failed: 1, Unlabelled: 1, Spent: 50}); e.Worker != want || e.Coordinator.Accepted != 1 {
		t.Errorf("totals are %+v and %+v", e.Worker, e.Coordinator)
	}
}

func TestNothingToReport(t *testing.T) {
	cfg := routing.DefaultConfig()
	if e := Evaluate(nil, cfg); e.Brier != nil || e.LogLoss != nil {
		t.Errorf("no cases score %+v", e)
	}
	if data, err := json.Marshal(Status(nil, cfg, now)); err != nil || string(data) != `{"active_cooldowns":[]}` {
		t.Errorf("status is %s, %v", data, err)
	}
}

func TestStats(t *testing.T) {
	family := func(domain, effort string, n int, v routing.Verdict, executors ...routing.Executor) (s routing.Summary) {
		for i := range n {
			for _, executor := range append(executors, routing.Worker) {
				c := worked(fmt.Sprint(i), v)
				c.Card.Domain, c.Card.Effort, c.Executor = domain, effort, executor
				s.Record(c)
			}
		}
		return s
	}
	summaries := []routing.Summary{
		family("rust", "low", 2, verdict(routing.Accepted, 0)),
		family("rust", "high", 1, verdict(routing.Rejected, 0)),
		family("rust", "max", 20, verdict(routing.Accepted, 0), routing.Coordinator),
		family("go", "low", 12, verdict(routing.Rejected, -3600)),
		family("go", "max", 15, verdict(routing.Accepted, 0)),
		family("go", "high", 40, verdict(routing.Accepted, 0)),
	}
	var got []string
	for _, r := range Stats(summaries, routing.DefaultConfig(), now) {
		got = append(got, fmt.Sprintf("%s %s %s %v %d", r.Domain, r.Effort, r.Advice, r.Best, r.Spent))
	}
	want := []string{
		"go high delegate true 400", "go max delegate false 150", "go low keep:quality false 120",
		"rust low try false 20", "rust high paused false 10", "rust max keep:cost false 200",
	}
	if !slices.Equal(got, want) {
		t.Errorf("rows are %q", got)
	}
	if active := Status(summaries, routing.DefaultConfig(), now).ActiveCooldowns; len(active) != 1 || active[0].Family != summaries[1].Family {
		t.Errorf("active cooldowns are %v", active)
	}
}
