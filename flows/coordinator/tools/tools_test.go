package tools

import (
	"encoding/json"
	"strings"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/routing"
)

// twoDeliverables is a task in which a worker runs a, and b is the coordinator's.
func twoDeliverables() *task.Task {
	return &task.Task{ID: "3f9a1c07", Title: "Old title", Deliverables: []*task.Deliverable{
		{Name: "a", Plan: plan.Deliverable{ID: "a", Brief: "old a"}, Executor: routing.Worker, State: task.Running, Attempts: []*task.Attempt{{N: 1}}},
		{Name: "b", Plan: plan.Deliverable{ID: "b", Brief: "old b"}, Executor: routing.Coordinator, State: task.Planned},
	}}
}

func TestABatchIsCheckedBeforeAnyOfItTakesEffect(t *testing.T) {
	for _, tt := range []struct {
		verdicts []Verdict
		kind     fault.Kind
		want     string
	}{
		{nil, fault.BadInput, "no verdicts"},
		{[]Verdict{{ID: "b", Verdict: task.Done}, {ID: "z", Verdict: task.Done}}, fault.NotFound, `no deliverable "z"`},
		{[]Verdict{{ID: "b", Verdict: "approve"}}, fault.BadInput, "no verdict"},
		{[]Verdict{{ID: "b", Verdict: task.Cancel, Cause: "luck"}}, fault.BadInput, "no cause"},
		{[]Verdict{{ID: "b", Verdict: task.Done}, {ID: "3f9a1c07/b", Verdict: task.Cancel}}, fault.BadInput, "two verdicts"},
		{[]Verdict{{ID: "a", Verdict: task.Done}}, fault.Conflict, "a worker's"},
		{[]Verdict{{ID: "a", Verdict: task.Accept}}, fault.Conflict, "running"},
	} {
		err := Batch{Verdicts: tt.verdicts}.check(twoDeliverables())
		if err == nil || fault.KindOf(err) != tt.kind || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%v: got %v, want %s", tt.verdicts, err, tt.want)
		}
	}
	good := Batch{Verdicts: []Verdict{{ID: "3f9a1c07/b", Verdict: "Done"}, {ID: "a", Verdict: task.Rework, Reason: "a message for a running worker"}}}
	if err := good.check(twoDeliverables()); err != nil || good.Verdicts[0] != (Verdict{ID: "b", Verdict: task.Done}) {
		t.Errorf("got %+v, %v", good.Verdicts, err)
	}
}

func TestARevisionKeepsWhatItLeavesOut(t *testing.T) {
	fields := map[string]json.RawMessage{"deliverables": []byte(`[{"id":"c","brief":"new c"},{"id":"a","brief":"new a"}]`)}
	extend(fields, twoDeliverables())
	var all []struct{ Brief string }
	if err := json.Unmarshal(fields["deliverables"], &all); err != nil {
		t.Fatal(err)
	}
	if len(all) != 3 || all[0].Brief != "new a" || all[1].Brief != "old b" || all[2].Brief != "new c" || string(fields["title"]) != `"Old title"` {
		t.Errorf("got %s", fields)
	}
}
