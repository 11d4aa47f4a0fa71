package task_test

import (
	"testing"

	"git-dst/flows/task"
)

func TestADiscardedReviewHasNoFindings(t *testing.T) {
	for state, want := range map[task.State]int{task.Ready: 1, task.Accepted: 1, task.Rejected: 0, task.Cancelled: 0} {
		author := &task.Deliverable{Name: "a", Attempts: []*task.Attempt{{N: 1, Result: "result"}}}
		reviewer := &task.Deliverable{Name: "review", State: state, Attempts: []*task.Attempt{{
			N: 1, Result: "result", Baseline: task.Baseline{Needs: map[string]int{"a": 1}},
			Review: &task.Review{Verdict: task.Revise, Findings: []task.Finding{{Deliverable: "a"}}},
		}}}
		if got := (&task.Task{Deliverables: []*task.Deliverable{author, reviewer}}).Findings(author); len(got) != want {
			t.Errorf("a review that is %s has %d findings, want %d", state, len(got), want)
		}
	}
}
