package status

import (
	"slices"

	"git-dst/flows/task"
)

// next is the command that is most worth running: what needs a decision comes before waiting.
func (t Task) next() string {
	if t.BestOf && t.Deliverables[0].State == task.Ready {
		return t.Deliverables[0].Next
	}
	acceptable := func(d Deliverable) bool {
		return d.Label == task.Ready && d.Checks != task.ChecksFailed && d.OutOfScope == 0 && len(d.Placeholders) == 0
	}
	trouble := func(d Deliverable) bool {
		return !acceptable(d) && slices.Contains([]task.State{task.Ready, task.Failed, task.Halted}, d.State)
	}
	failed := func(d Deliverable) bool {
		return d.Label == task.Failed || d.Label == task.Stale && d.Next == "git dst rework "+d.ID
	}
	active := func(d Deliverable) bool { return d.State == task.Queued || d.State == task.Running }
	if i := slices.IndexFunc(t.Deliverables, trouble); i >= 0 {
		if t.Deliverables[i].Label == task.Halted {
			return "git dst resume " + string(t.ID)
		}
		if failed(t.Deliverables[i]) && slices.ContainsFunc(t.Deliverables[i+1:], failed) {
			return "git dst rework " + string(t.ID)
		}
		return t.Deliverables[i].Next
	}
	if slices.ContainsFunc(t.Deliverables, active) {
		return "git dst wait " + string(t.ID)
	}
	if slices.ContainsFunc(t.Deliverables, acceptable) {
		return "git dst accept " + string(t.ID)
	}
	for _, d := range t.Deliverables {
		if d.Next != "" {
			return d.Next
		}
	}
	return ""
}
