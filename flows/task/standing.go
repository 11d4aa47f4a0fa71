package task

import (
	"fmt"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/routing"
)

// Labels that say more than a state does. No deliverable is stored with one.
const (
	Blocked     State = "blocked"     // waiting for what will not come by itself
	Stale       State = "stale"       // built on a result that no longer stands
	Yours       State = "yours"       // planned, and not for a worker
	Completed   State = "done"        // accepted, with no worker's result
	Staged      State = "staged"      // planned, in a plan that waits for approval
	Proposed    State = "proposed"    // ready, and the author of such a plan
	Unsatisfied State = "unsatisfied" // ready, and a review that asks for changes
)

// Standing is a deliverable's state as a person would put it.
type Standing struct {
	Label   State         `json:"label"`
	Reason  string        `json:"reason,omitempty"`
	Next    string        `json:"next,omitempty"`    // the first of Actions, as a command
	Actions []next.Action `json:"actions,omitempty"` // what moves it on, the best first
}

func stands(label State, reason string, action next.Action) Standing {
	return Standing{label, reason, action.Command(), []next.Action{action}}
}

// Standing describes d.
func (t *Task) Standing(d *Deliverable) Standing { return t.Standings()[d.Name] }

// Standings describes every deliverable, by name.
func (t *Task) Standings() map[string]Standing {
	g, all := t.graph(), make(map[string]Standing, len(t.Deliverables))
	for _, d := range t.Ordered(t.Deliverables...) {
		all[d.Name] = t.describe(g, d, all)
	}
	t.describeTeam(all)
	if only := t.Deliverables[0]; t.ClosedByItself() && only.State == Ready && only.Last().Checks.Outcome() != ChecksFailed {
		all[only.Name] = Standing{Label: Ready} // there is nothing to accept
	}
	return all
}

func (t *Task) describe(g graph, d *Deliverable, earlier map[string]Standing) Standing {
	id, ref := string(t.ID), t.Ref(d)
	if need := g.outdatedBy(d); need != nil {
		action := next.Rework.On(ref)
		if lacking := g.lacking(d); len(lacking) > 0 { // redoing it must wait for them
			action = t.wayOut(d, lacking[0], earlier)
		}
		return stands(Stale, fmt.Sprintf("it was built on an earlier result of %s, which is %s", need.Name, earlier[need.Name].Label), action)
	}
	var failure string
	if a := d.Last(); a != nil && a.Failure != nil {
		failure = a.Failure.Problem
	}
	switch d.State {
	case Planned:
		return t.describePlanned(d)
	case Waiting:
		return t.describeWaiting(g, d, earlier)
	case Queued:
		return stands(Queued, t.HeldUp, next.Wait.On(id))
	case Running:
		return stands(Running, "", next.Wait.On(id))
	case Halted:
		return stands(Halted, failure, next.Resume.On(ref))
	case Failed:
		return stands(Failed, failure, next.Rework.On(ref))
	case Ready:
		return t.describeReady(d)
	}
	if d.DoneByHand() {
		return Standing{Label: Completed}
	}
	return Standing{Label: d.State}
}

func (t *Task) describePlanned(d *Deliverable) Standing {
	switch {
	case d.Executor == routing.NativeAgent:
		return stands(Yours, "a native agent does it", next.Done.On(t.Ref(d)))
	case !d.ByWorker():
		return stands(Yours, routing.Explain(d.KeptBecause), next.Done.On(t.Ref(d)))
	}
	run := next.Run.On().Set(next.Task, string(t.ID))
	if slices.ContainsFunc(t.Deliverables, startsWriting) {
		run = run.With(next.Write)
	}
	return stands(Planned, "", run)
}

func (t *Task) describeReady(d *Deliverable) Standing {
	a, ref := d.Last(), t.Ref(d)
	correct := next.Rework.On(ref).Asking(next.Feedback)
	switch {
	case a.Checks.Outcome() == ChecksFailed:
		return stands(Ready, a.Checks.Explain(), correct)
	case a.OutOfScope > 0:
		return stands(Ready, "it wrote outside its scope, which 'accept' takes only with --allow-out-of-scope", next.Show.On(ref))
	case len(a.Placeholders) > 0:
		return stands(Ready, "the placeholder of a credential from elsewhere is in "+fault.Some(a.Placeholders), correct)
	case a.Review.Objects():
		first, action := a.Review.Findings[0], next.Show.On(ref)
		if author := t.Get(first.Deliverable); author.Can(Rework) {
			action = next.Rework.On(t.Ref(author))
		}
		return stands(Unsatisfied, fmt.Sprintf("finding 1 of %d, in %s: %s", len(a.Review.Findings), first.Deliverable, first), action)
	case a.Review != nil:
		return stands(Ready, "its verdict is pass", next.Accept.On(ref))
	}
	return stands(Ready, "", next.Accept.On(ref))
}

func startsWriting(d *Deliverable) bool { return d.Can(Launch) && d.Plan.Kind.Writes() }

func (t *Task) describeWaiting(g graph, d *Deliverable, earlier map[string]Standing) Standing {
	var names []string
	for _, need := range g.lacking(d) {
		theirs := earlier[need.Name]
		if need.In(Queued, Running) || theirs.Label == Waiting {
			names = append(names, need.Name)
			continue
		}
		reason := fmt.Sprintf("it needs %s, which is %s", need.Name, theirs.Label)
		if theirs.Label == Ready {
			reason = fmt.Sprintf("it needs %s, whose checks failed", need.Name)
		}
		return stands(Blocked, reason, t.wayOut(d, need, earlier))
	}
	if len(names) == 0 {
		return stands(Waiting, "", next.Resume.On(string(t.ID)))
	}
	return stands(Waiting, "it needs "+fault.Some(names), earlier[names[0]].Actions[0])
}

// wayOut is what to do when d cannot build on need.
func (t *Task) wayOut(d, need *Deliverable, earlier map[string]Standing) next.Action {
	if need.State == Rejected {
		return next.Rework.On(t.Ref(need)).Asking(next.Feedback)
	}
	if theirs := earlier[need.Name].Actions; len(theirs) > 0 {
		return theirs[0]
	}
	return next.Cancel.On(t.Ref(d))
}
