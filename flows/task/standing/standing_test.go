package standing_test

import (
	"strings"
	"testing"

	"git-dst/flows/task"
	"git-dst/flows/task/standing"
)

func TestARepairDoesNotHideAMissedMessage(t *testing.T) {
	for repair, told := range map[task.Repair]bool{task.ForChecks: true, "": false} {
		d := &task.Deliverable{
			Name: "a", State: task.Ready, Attempts: []*task.Attempt{{N: 1}, {N: 2}},
			Messages: []task.Message{{Attempt: 1, Text: "Use tabs"}},
			Verdicts: []task.Verdict{{Event: task.Rework, Attempt: 1, Repair: repair}},
		}
		reason := standing.Of(&task.Task{Deliverables: []*task.Deliverable{d}}, d).Reason
		if strings.Contains(reason, "your message") != told {
			t.Errorf("after a rework for %q, the reason is %q", repair, reason)
		}
	}
}
