package task_test

import (
	"testing"

	"git-dst/flows/task"
	"git-dst/flows/task/plan"
)

// finish gives d a result, built on those of the deliverables that it needs, and lets the plan follow it up.
func finish(t *testing.T, subject *task.Task, name string, result task.Attempt) {
	t.Helper()
	d := subject.Get(name)
	result.N, result.Result, result.Baseline.Needs = len(d.Attempts)+1, "result", map[string]int{}
	for _, need := range subject.Needs(d) {
		result.Baseline.Needs[need.Name] = need.Result().N
	}
	d.State, d.Attempts = task.Ready, append(d.Attempts, &result)
	if err := subject.FollowUp(d); err != nil {
		t.Fatal(err)
	}
}

func TestFailedChecksGoBackUntilTheRepairsAreUsed(t *testing.T) {
	d := &task.Deliverable{Name: "a", Plan: plan.Deliverable{Repairs: 2}}
	subject := &task.Task{Deliverables: []*task.Deliverable{d}}
	for round, want := range []task.State{task.Waiting, task.Waiting, task.Ready} {
		if finish(t, subject, "a", task.Attempt{Checks: &task.Checks{Runs: []task.CheckRun{{Exit: 1}}}}); d.State != want {
			t.Fatalf("after failure %d it is %s, want %s", round+1, d.State, want)
		}
	}
}

func TestFindingsUseOneRepairAndTheReviewRunsAgain(t *testing.T) {
	author := &task.Deliverable{Name: "a", Plan: plan.Deliverable{Repairs: 2}}
	reviewer := &task.Deliverable{Name: "review", Plan: plan.Deliverable{Needs: plan.List{"a"}}}
	subject := &task.Task{Deliverables: []*task.Deliverable{author, reviewer}}
	finish(t, subject, "a", task.Attempt{})
	finish(t, subject, "review", task.Attempt{Review: &task.Review{Verdict: task.Revise, Findings: []task.Finding{{Deliverable: "a"}, {Deliverable: "a"}}}})
	if v := author.Verdicts; len(v) != 1 || v[0].Repair != task.ForFindings || v[0].Routine || !author.AwaitsRepair() {
		t.Errorf("the author is %s, after %+v", author.State, v)
	}
	if v := reviewer.Verdicts; len(v) != 1 || v[0].Repair != task.ForNeeds || !v[0].Routine || !reviewer.AwaitsRepair() {
		t.Errorf("the reviewer is %s, after %+v", reviewer.State, v)
	}
}
