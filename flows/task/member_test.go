package task_test

import (
	"strings"
	"testing"

	"git-dst/flows/task"
)

func TestARepairDoesNotHideAMissedMessage(t *testing.T) {
	for repair, told := range map[task.Repair]bool{task.ForChecks: true, "": false} {
		d := &task.Deliverable{
			Name: "a", State: task.Ready, Attempts: []*task.Attempt{{N: 1}, {N: 2}},
			Messages: []task.Message{{Attempt: 1, Text: "Use tabs"}},
			Verdicts: []task.Verdict{{Event: task.Rework, Attempt: 1, Repair: repair}},
		}
		reason := (&task.Task{Deliverables: []*task.Deliverable{d}}).Standing(d).Reason
		if strings.Contains(reason, "your message") != told {
			t.Errorf("after a rework for %q, the reason is %q", repair, reason)
		}
	}
}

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
