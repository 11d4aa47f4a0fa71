package status

import (
	"slices"

	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
)

// mostUrgent is what is most worth doing for t: what needs a decision comes before waiting.
func (t Task) mostUrgent() []next.Action {
	if t.BestOf && t.Deliverables[0].State == task.Ready {
		return t.Deliverables[0].Actions
	}
	acceptable := func(d Deliverable) bool {
		return d.Label == standing.Ready && d.Checks != task.ChecksFailed && d.OutOfScope == 0 && len(d.Placeholders) == 0 &&
			(!d.ChangedNothing() || d.IgnoredCount == 0) // a plain accept would take none of them
	}
	trouble := func(d Deliverable) bool {
		return !acceptable(d) && slices.Contains([]task.State{task.Ready, task.Failed, task.Halted}, d.State)
	}
	failed := func(d Deliverable) bool {
		return d.Label == standing.Failed || d.Label == standing.Stale && d.Actions[0].Verb == next.Rework && slices.Contains(d.Actions[0].Refs, d.ID)
	}
	active := func(d Deliverable) bool { return d.State == task.Queued || d.State == task.Running }
	onTask := func(verb next.Verb) []next.Action { return []next.Action{verb.On(string(t.ID))} }
	if i := slices.IndexFunc(t.Deliverables, trouble); i >= 0 {
		if t.Deliverables[i].Label == standing.Halted {
			return onTask(next.Resume)
		}
		if failed(t.Deliverables[i]) && slices.ContainsFunc(t.Deliverables[i+1:], failed) {
			return onTask(next.Rework)
		}
		return t.Deliverables[i].Actions
	}
	if slices.ContainsFunc(t.Deliverables, active) {
		return onTask(next.Wait)
	}
	if slices.ContainsFunc(t.Deliverables, acceptable) {
		return onTask(next.Accept)
	}
	for _, d := range t.Deliverables {
		if len(d.Actions) > 0 {
			return d.Actions
		}
	}
	return nil
}
