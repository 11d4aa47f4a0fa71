package standing

import (
	"fmt"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/routing"
)

// describer describes a task's deliverables, each after those that it needs.
type describer struct {
	task    *task.Task
	graph   task.Graph
	earlier map[string]Standing
}

func (s describer) describe(d *task.Deliverable) Standing {
	id, ref := string(s.task.ID), s.task.Ref(d)
	if need := s.graph.OutdatedBy(d); need != nil {
		action := next.Rework.On(ref)
		if lacking := s.graph.Lacking(d); len(lacking) > 0 { // redoing it must wait for them
			action = s.wayOut(d, lacking[0])
		}
		return newStanding(Stale, fmt.Sprintf("it was built on an earlier result of %s, which is %s", need.Name, s.earlier[need.Name].Label), action)
	}
	var failure string
	if a := d.Last(); a != nil && a.Failure != nil {
		failure = a.Failure.Problem
	}
	switch d.State {
	case task.Planned:
		return s.planned(d)
	case task.Waiting:
		return s.waiting(d)
	case task.Queued:
		return newStanding(Label(d.State), s.task.HeldUp, next.Wait.On(id))
	case task.Running:
		return newStanding(Label(d.State), "", next.Wait.On(id))
	case task.Halted:
		return newStanding(Halted, failure, next.Resume.On(ref))
	case task.Failed:
		return newStanding(Failed, failure, next.Rework.On(ref))
	case task.Ready:
		return s.ready(d)
	}
	if d.DoneByHand() {
		return Standing{Label: Done}
	}
	return Standing{Label: Label(d.State)}
}

func (s describer) planned(d *task.Deliverable) Standing {
	switch {
	case d.Executor == routing.NativeAgent:
		return newStanding(Yours, "a native agent does it", next.Done.On(s.task.Ref(d)))
	case !d.ByWorker():
		return newStanding(Yours, routing.Explain(d.KeptBecause), next.Done.On(s.task.Ref(d)))
	}
	run := next.Run.On().Set(next.Task, string(s.task.ID))
	if slices.ContainsFunc(s.task.Deliverables, startsWriting) {
		run = run.With(next.Write)
	}
	return newStanding(Label(d.State), "", run)
}

func startsWriting(d *task.Deliverable) bool { return d.Can(task.Launch) && d.Plan.Kind.Writes() }

func (s describer) ready(d *task.Deliverable) Standing {
	a, ref := d.Last(), s.task.Ref(d)
	accept, correct := next.Accept.On(ref), next.Rework.On(ref).Asking(next.Feedback)
	switch {
	case a.Checks.Outcome() == task.ChecksFailed:
		why := ExplainChecks(a.Checks)
		return newStanding(Ready, why.Text, correct).withHints(why.Actions...)
	case a.OutOfScope > 0:
		return newStanding(Ready, "it wrote outside its scope", next.Show.On(ref)).withHints(accept.With(next.AllowOutOfScope).Saying("if that is meant"))
	case len(a.Placeholders) > 0:
		return newStanding(Ready, "the placeholder of a credential from elsewhere is in "+fault.Some(a.Placeholders), correct)
	case a.Stat.Files == 0 && a.IgnoredTree != "":
		// A directory takes ignored files without lifting the guard on any that runs by itself.
		return newStanding(Ready, "", accept.Set(next.Allow, scope.Everything))
	case a.Review.Objects():
		first, action := a.Review.Findings[0], next.Show.On(ref)
		if author := s.task.Get(first.Deliverable); author.Can(task.Rework) {
			action = next.Rework.On(s.task.Ref(author))
		}
		return newStanding(Unsatisfied, fmt.Sprintf("finding 1 of %d, in %s: %s", len(a.Review.Findings), first.Deliverable, first), action)
	case a.Review != nil:
		return newStanding(Ready, "its verdict is pass", accept)
	}
	return newStanding(Ready, "", accept)
}

func (s describer) waiting(d *task.Deliverable) Standing {
	var names []string
	for _, need := range s.graph.Lacking(d) {
		theirs := s.earlier[need.Name]
		if need.In(task.Queued, task.Running) || theirs.Label == Waiting {
			names = append(names, need.Name)
			continue
		}
		reason := fmt.Sprintf("it needs %s, which is %s", need.Name, theirs.Label)
		if theirs.Label == Ready {
			reason = fmt.Sprintf("it needs %s, whose checks failed", need.Name)
		}
		return newStanding(Blocked, reason, s.wayOut(d, need))
	}
	if len(names) == 0 {
		return newStanding(Waiting, "", next.Resume.On(string(s.task.ID)))
	}
	return newStanding(Waiting, "it needs "+fault.Some(names), s.earlier[names[0]].Actions...)
}

// wayOut is what to do when d cannot build on need.
func (s describer) wayOut(d, need *task.Deliverable) next.Action {
	if need.State == task.Rejected {
		return next.Rework.On(s.task.Ref(need)).Asking(next.Feedback)
	}
	if theirs := s.earlier[need.Name].Actions; len(theirs) > 0 {
		return theirs[0]
	}
	return next.Cancel.On(s.task.Ref(d))
}
