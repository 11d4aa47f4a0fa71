package consult_test

import (
	"strings"
	"testing"

	"git-dst/flows/delegate/consult"
	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/fault"
)

func TestABlockerGetsTwoConsults(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	for i, step := range []struct {
		question, evaluation string
		want                 consult.Status
		advice               string
		requests             int // so far
	}{
		{"@status 402", "", consult.Unavailable, "", 1}, // which uses no turn
		{"@say Check the path", "", consult.Advised, "Check the path", 2},
		{"@say Not asked", "", consult.EvaluationRequired, "Check the path", 2},
		{"@say Check the mode", "The path is right", consult.Advised, "Check the mode", 3},
		{"@say Not asked", "Nor that", consult.Exhausted, "Check the mode", 3},
	} {
		got, err := consult.Ask(t.Context(), p.Open(), nil, "", consult.Blocker{Problem: "The file does not open", Question: step.question, Evaluation: step.evaluation})
		p.Must(err)
		if n := len(p.Provider.Requests()); got.Status != step.want || got.Advice != step.advice || n != step.requests {
			t.Fatalf("step %d: after %d requests, got %+v, want %+v", i, n, got, step)
		}
	}
	if second := p.Provider.Requests()[2].Prompt; !strings.Contains(second, "Check the path") || !strings.Contains(second, "The path is right") {
		t.Errorf("the second consult lacks the first advice, or what came of it: %s", second)
	}
}

func TestABlockerThatCannotBeUsedCostsNothing(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	for _, problem := range []string{" ", strings.Repeat("long ", 20_000)} {
		_, err := consult.Ask(t.Context(), p.Open(), nil, "", consult.Blocker{Problem: problem})
		if err == nil || fault.KindOf(err) != fault.BadInput || len(p.Provider.Requests()) > 0 {
			t.Errorf("%.10q: got %v, after %d requests", problem, err, len(p.Provider.Requests()))
		}
	}
}
