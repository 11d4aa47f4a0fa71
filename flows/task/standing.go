package task

import (
	"cmp"
	"fmt"
	"slices"

	"git-dst/flows/fault"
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
	Label  State  `json:"label"`
	Reason string `json:"reason,omitempty"`
	Next   string `json:"next,omitempty"` // the command that moves it on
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
	s := Standing{Label: d.State}
	command := func(verb string) string { return "git dst " + verb + " " + t.Ref(d) }
	if need := g.outdatedBy(d); need != nil {
		s = Standing{Stale, fmt.Sprintf("it was built on an earlier result of %s, which is %s", need.Name, earlier[need.Name].Label), command("rework")}
		if lacking := g.lacking(d); len(lacking) > 0 { // redoing it must wait for them
			s.Next = t.wayOut(d, lacking[0], earlier)
		}
		return s
	}
	if a := d.Last(); a != nil && a.Failure != nil && d.In(Failed, Halted) {
		s.Reason = a.Failure.Problem()
	}
	switch d.State {
	case Planned:
		if s.Next = "git dst run --task " + string(t.ID); slices.ContainsFunc(t.Deliverables, startsWriting) {
			s.Next += " -w"
		}
		if !d.ByWorker() {
			s.Label, s.Reason, s.Next = Yours, routing.Explain(d.KeptBecause), command("done")
		}
		if d.Executor == routing.NativeAgent {
			s.Reason = "a native agent does it"
		}
	case Waiting:
		return t.describeWaiting(g, d, earlier)
	case Queued:
		s.Reason, s.Next = t.HeldUp, "git dst wait "+string(t.ID)
	case Running:
		s.Next = "git dst wait " + string(t.ID)
	case Halted:
		s.Next = command("resume")
	case Failed:
		s.Next = command("rework")
	case Ready:
		if s.Next = command("accept"); d.Last().Checks.Outcome() == ChecksFailed {
			s.Reason, s.Next = d.Last().Checks.Explain(), command("rework")+` "FEEDBACK"`
		} else if d.Last().OutOfScope > 0 {
			s.Reason, s.Next = "it wrote outside its scope, which 'accept' takes only with --allow-out-of-scope", command("show")
		} else if files := d.Last().Placeholders; len(files) > 0 {
			s.Reason, s.Next = "the placeholder of a credential from elsewhere is in "+fault.Some(files), command("rework")+` "FEEDBACK"`
		}
		return t.remark(d, s)
	case Accepted:
		if d.DoneByHand() {
			s.Label = Completed
		}
	case Rejected, Cancelled:
	}
	return s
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
		return Standing{Blocked, reason, t.wayOut(d, need, earlier)}
	}
	if len(names) == 0 {
		return Standing{Label: Waiting, Next: "git dst resume " + string(t.ID)}
	}
	return Standing{Waiting, "it needs " + fault.Some(names), earlier[names[0]].Next}
}

// wayOut is the command to run when d cannot build on need.
func (t *Task) wayOut(d, need *Deliverable, earlier map[string]Standing) string {
	if need.State == Rejected {
		return "git dst rework " + t.Ref(need) + ` "FEEDBACK"`
	}
	return cmp.Or(earlier[need.Name].Next, "git dst cancel "+t.Ref(d))
}
