package standing

import (
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
)

// Check tells the user why an event cannot happen to d, if it cannot, and what to do instead.
func Check(t *task.Task, d *task.Deliverable, e task.Event) error {
	if d.Can(e) {
		return nil
	}
	s, ref := Of(t, d), t.Ref(d)
	actions := s.Actions
	switch {
	case e == task.Rework && d.State == task.Accepted:
		actions = []next.Action{next.Run.On().With(next.Write).Asking(next.Brief).Saying("for a further change; it starts from this one")}
	case e == task.Accept && d.Can(task.Restore):
		actions = []next.Action{next.Reject.On(ref).With(next.Undo).Saying("first")}
	case d.State == task.Rejected:
		actions = []next.Action{next.Rework.On(ref).Saying("to go on with it")}
	case len(actions) == 0:
		actions = []next.Action{next.Status.On().Saying("to see what is open")}
	}
	state := string(s.Label)
	if e == task.Accept && d.Can(task.Reject) {
		state += " and has no result"
	}
	return fault.Conflict.Errorf("%s is %s, so '%s' does not apply; nothing was changed", ref, state, e).Next(actions...)
}

// CheckNotProposal refuses a verdict on the planner of a staged plan, where one on the plan was meant.
func CheckNotProposal(t *task.Task, d *task.Deliverable) error {
	if !d.Plan.Plans() || !t.Staged() {
		return nil
	}
	return fault.Conflict.Errorf("%s has a plan that waits for approval, and no result yet; nothing was changed", t.ID).
		Next(next.Approve.On(string(t.ID)), next.Discard.On(string(t.ID)))
}
