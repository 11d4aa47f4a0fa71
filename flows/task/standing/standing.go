// Package standing says how a deliverable stands, as a person would put it: a
// label, the reason for it, and what to do next. It only reads a task's records.
package standing

import (
	"strings"

	"git-dst/flows/fault/next"
	"git-dst/flows/task"
)

// Label is one word for how a deliverable stands: its state, or a word that says more. No label is stored.
type Label string

// The labels of states that callers tell apart from the ones below. Every other state is its own label too.
const (
	Waiting = Label(task.Waiting)
	Halted  = Label(task.Halted)
	Ready   = Label(task.Ready)
	Failed  = Label(task.Failed)
)

// The labels that say more than a state does.
const (
	Blocked     Label = "blocked"     // waiting for what will not come by itself
	Stale       Label = "stale"       // built on a result that no longer stands
	Yours       Label = "yours"       // planned, and not for a worker
	Done        Label = "done"        // accepted, with no worker's result
	Staged      Label = "staged"      // planned, in a plan that waits for approval
	Proposed    Label = "proposed"    // ready, and the author of such a plan
	Unsatisfied Label = "unsatisfied" // ready, and a review that asks for changes
)

// Standing describes one deliverable. Every open one has an action, unless its task closed by itself.
type Standing struct {
	Label   Label         `json:"label"`
	Reason  string        `json:"reason,omitempty"`
	Hints   []next.Action `json:"hints,omitempty"`   // go with Reason: where to learn more, or how to overrule it
	Next    string        `json:"next,omitempty"`    // the first of Actions, as a command
	Actions []next.Action `json:"actions,omitempty"` // what moves it on
}

func newStanding(label Label, reason string, actions ...next.Action) Standing {
	return Standing{Label: label, Reason: reason, Next: actions[0].Command(), Actions: actions}
}

func (s Standing) withHints(hints ...next.Action) Standing {
	s.Hints = append(s.Hints, hints...)
	return s
}

// Of describes one of t's deliverables.
func Of(t *task.Task, d *task.Deliverable) Standing { return All(t)[d.Name] }

// All describes every deliverable of t, by name.
func All(t *task.Task) map[string]Standing {
	all := make(map[string]Standing, len(t.Deliverables))
	describer := describer{task: t, graph: t.Graph(), earlier: all}
	for _, d := range t.Ordered(t.Deliverables...) {
		all[d.Name] = describer.describe(d)
	}
	amendForTeam(t, all)
	if only := t.Deliverables[0]; t.ClosedByItself() && only.State == task.Ready && only.Last().Checks.Outcome() != task.ChecksFailed {
		all[only.Name] = Standing{Label: Ready} // there is nothing to accept
	}
	return all
}

// amendForTeam amends the standings that approval, or a missed message, bears on.
func amendForTeam(t *task.Task, all map[string]Standing) {
	staged := t.Staged()
	readPlan := func() next.Action { return next.Plan.On().Set(next.Task, string(t.ID)) }
	for _, d := range t.Deliverables {
		switch {
		case staged && d.State == task.Planned:
			all[d.Name] = newStanding(Staged, "", readPlan())
		case staged && d.State == task.Ready && d.Plan.Plans():
			all[d.Name] = newStanding(Proposed, "its plan waits for the user's approval", readPlan())
		case d.In(task.Ready, task.Failed, task.Halted) && d.MissedMail():
			s := all[d.Name]
			s.Reason = strings.TrimSuffix("it ended without confirming your message, which a rework can send again; "+s.Reason, "; ")
			all[d.Name] = s
		}
	}
}
