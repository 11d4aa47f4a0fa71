package gate

import (
	"slices"

	"git-dst/flows/scope"
	"git-dst/flows/task"
)

// grants reports whether d's plan covers a write. Protected scope is only for
// reading; it grants exact files, under their own names.
func (s *state) grants(d deliverable, t target) bool {
	switch {
	case !d.Plan.Kind.Protected():
		return d.Plan.Writable().Covers(t.path)
	case t.alias != "" || t.linked:
		return false
	case slices.Contains(d.Plan.DecisionArtifacts, t.path):
		return true
	}
	// Its first write makes a coordinator's acceptance stale, and must not bar its second.
	return slices.Contains(d.Plan.WriteScope, t.path) && (slices.Contains(d.Integrated, t.path) ||
		slices.ContainsFunc(d.Plan.IntegrationOf, func(name string) bool { return s.hasChanged(deliverable{d.task.Get(name), d.task}, t) }))
}

// hasChanged reports whether d has really changed a file that is to be integrated.
func (s *state) hasChanged(d deliverable, t target) bool {
	if d.DoneByHand() {
		return d.Plan.Writable().Covers(t.path) && t.modified.After(d.task.Created) && !t.modified.After(d.judged())
	}
	return d.In(task.Ready, task.Failed, task.Halted, task.Accepted) && slices.Contains(s.changed(d.Deliverable), t.path)
}

// rival returns a worker's pending deliverable that overlaps paths. One that waits
// for an owner of the paths, or whose result an owner integrates, is no rival.
func (s *state) rival(paths scope.Scope, owners []deliverable) (deliverable, bool) {
	for _, d := range s.deliverables(deliverable.pending) {
		if _, ok := d.Plan.Writable().Overlap(paths); ok && !slices.ContainsFunc(owners, d.yieldsTo) {
			return d, true
		}
	}
	return deliverable{}, false
}

// maySweep reports whether the caller may edit files under dir that its command does not name.
// It may if it has scope there and no worker has. Stop then checks which files changed.
func (s *state) maySweep(dir string, subagent bool) bool {
	var held scope.Scope
	if !subagent {
		held, _ = s.solo()
	}
	owners := s.deliverables(func(d deliverable) bool { return d.mayWork(subagent) })
	for _, d := range owners {
		held = append(held, d.Plan.Writable()...)
	}
	under := scope.Scope{dir}
	if dir == scope.Everything+"/" {
		under = scope.Scope{scope.Everything}
	}
	_, ours := held.Overlap(under)
	_, theirs := s.rival(under, owners)
	return ours && !theirs
}
