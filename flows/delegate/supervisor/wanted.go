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
		for _, work := range t.Ordered(task.Selection{Names: s.options.Names}.Deliverables(t)...) {
			// A background process has no one to report to, so it does not wait for what others have started.
			s.wanted[work.Name] = work.State == task.Waiting || s.options.claimed == nil
		}
	}
	for _, f := range ended {
		if work := t.Get(f.name); f.started && work != nil {
			delete(s.wanted, f.name)
			s.wantSequels(t, work)
		}
	}
	active := map[string]bool{}
	for _, work := range t.Deliverables {
		active[work.Name] = work.Active()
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
	for _, work := range t.Ordered(t.Deliverables...) {
		follows[work.Name] = work.AwaitsRepair() || work != done && done.Plan.Plans() ||
			slices.ContainsFunc(work.Plan.Needs, func(need string) bool { return need == done.Name || follows[need] })
		if follows[work.Name] && work.State == task.Waiting && (s.claims.has(work.Name) || !Supervised(s.desk, s.id, work.Name)) {
			s.wanted[work.Name] = true
		}
	}
}

// updateClaims claims what is wanted and waits to start, and releases what has stopped.
func (s *supervisor) updateClaims(t *task.Task) error {
	keep := map[string]bool{}
	for _, work := range t.Deliverables {
		keep[work.Name] = s.wanted[work.Name] || work.In(task.Queued, task.Running)
		if s.wanted[work.Name] && work.State == task.Waiting {
			if err := s.claims.take(work.Name); err != nil {
				return err
			}
		}
	}
	return s.claims.release(func(name string) bool { return keep[name] || s.active[name] != nil })
}
