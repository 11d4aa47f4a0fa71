package gate

import (
	"slices"

	"git-dst/flows/scope"
	"git-dst/flows/task"
)

// grants reports whether p's plan covers a write. Protected scope is only for
// reading; it grants exact files, under their own names.
func (s *state) grants(p deliverable, t target) bool {
	switch {
	case !p.Plan.Kind.Protected():
		return p.Plan.Writable().Covers(t.path)
	case t.alias != "" || t.linked:
		return false
	case slices.Contains(p.Plan.DecisionArtifacts, t.path):
		return true
	}
	// Its first write makes a coordinator's acceptance stale, and must not bar its second.
	return slices.Contains(p.Plan.WriteScope, t.path) && (slices.Contains(p.Integrated, t.path) ||
		slices.ContainsFunc(p.Plan.IntegrationOf, func(name string) bool { return s.backs(deliverable{p.task.Get(name), p.task}, t) }))
}

// backs reports whether p has really changed a file that is to be integrated.
func (s *state) backs(p deliverable, t target) bool {
	if p.DoneByHand() {
		return p.Plan.Writable().Covers(t.path) && t.modified.After(p.task.Created) && !t.modified.After(p.judged())
	}
	return p.In(task.Ready, task.Failed, task.Halted, task.Accepted) && slices.Contains(s.changed(p.Deliverable), t.path)
}

// rival returns a worker's pending deliverable that overlaps paths. One that waits
// for an owner of the paths, or whose result an owner integrates, is no rival.
func (s *state) rival(paths scope.Scope, owners []deliverable) (deliverable, bool) {
	for _, p := range s.deliverables(deliverable.pending) {
		if _, ok := p.Plan.Writable().Overlap(paths); ok && !slices.ContainsFunc(owners, p.yieldsTo) {
			return p, true
		}
	}
	return deliverable{}, false
}

// maySweep lets unnamed edits pass where the caller has scope and no worker has; Stop checks the rest.
func (s *state) maySweep(dir string, subagent bool) bool {
	var held scope.Scope
	if !subagent {
		held, _ = s.solo()
	}
	owners := s.deliverables(func(p deliverable) bool { return p.mayWork(subagent) })
	for _, p := range owners {
		held = append(held, p.Plan.Writable()...)
	}
	under := scope.Scope{dir}
	if dir == scope.Everything+"/" {
		under = scope.Scope{scope.Everything}
	}
	_, ours := held.Overlap(under)
	_, theirs := s.rival(under, owners)
	return ours && !theirs
}
