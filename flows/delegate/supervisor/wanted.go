package supervisor

import (
	"maps"
	"slices"

	"git-dst/flows/task"
)

// updateWanted works out which deliverables are this command's. At first they are those that it
// named and their needs. One that stops is its no longer, so whoever asks for it again gets it.
func (s *supervisor) updateWanted(t *task.Task, ended []finish) {
	if s.wanted == nil {
		s.wanted = map[string]bool{}
		for _, d := range t.Ordered(task.Selection{Names: s.options.Names}.Deliverables(t)...) {
			// A background process has no one to report to, so it does not wait for what others have started.
			s.wanted[d.Name] = d.State == task.Waiting || s.options.claimed == nil
		}
	}
	for _, f := range ended {
		if d := t.Get(f.name); f.started && d != nil {
			delete(s.wanted, f.name)
			s.wantSequels(t, d)
		}
	}
	active := map[string]bool{}
	for _, d := range t.Deliverables {
		active[d.Name] = d.Active()
	}
	maps.DeleteFunc(s.wanted, func(name string, wanted bool) bool { return !wanted || !active[name] })
}

// wantSequels takes on what follows from an attempt of its own, unless another command has: the repairs
// that the plan has ordered, a planner's plan, and the work that was left waiting for the result.
func (s *supervisor) wantSequels(t *task.Task, done *task.Deliverable) {
	if done.In(task.Failed, task.Halted) {
		return
	}
	follows := map[string]bool{}
	for _, d := range t.Ordered(t.Deliverables...) {
		follows[d.Name] = d.AwaitsRepair() || d != done && done.Plan.Plans() ||
			slices.ContainsFunc(d.Plan.Needs, func(need string) bool { return need == done.Name || follows[need] })
		if follows[d.Name] && d.State == task.Waiting && (s.claims.has(d.Name) || !Supervised(s.repo, s.id, d.Name)) {
			s.wanted[d.Name] = true
		}
	}
}

// updateClaims claims what is wanted and waits to start, and releases what has stopped.
func (s *supervisor) updateClaims(t *task.Task) error {
	keep := map[string]bool{}
	for _, d := range t.Deliverables {
		keep[d.Name] = s.wanted[d.Name] || d.In(task.Queued, task.Running)
		if s.wanted[d.Name] && d.State == task.Waiting {
			if err := s.claims.take(d.Name); err != nil {
				return err
			}
		}
	}
	return s.claims.release(func(name string) bool { return keep[name] || s.active[name] != nil })
}
