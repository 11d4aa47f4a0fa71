package task

import (
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// Selection is what the user named: a task, or some of its deliverables.
type Selection struct {
	Task    *Task
	Names   []string // none means all
	Attempt int      // of the one deliverable named; 0 means the latest

	// Seen is how many attempts of each deliverable the user had before them, if that is known.
	Seen map[string]int
}

// Deliverables returns the selected deliverables of t, a copy of s.Task that may be newer.
func (s Selection) Deliverables(t *Task) []*Deliverable {
	return slices.DeleteFunc(slices.Clone(t.Deliverables), func(d *Deliverable) bool {
		return len(s.Names) > 0 && !slices.Contains(s.Names, d.Name)
	})
}

// Exact reports whether the user meant each selected deliverable in particular.
func (s Selection) Exact() bool { return len(s.Names) > 0 || len(s.Task.Deliverables) == 1 }

// CheckSeen fails if t, the task as it now is, has a selected attempt that the
// user has not seen: no one may judge what they did not see.
func (s Selection) CheckSeen(t *Task) error {
	for _, d := range s.Deliverables(t) {
		if s.Seen != nil && s.Seen[d.Name] != len(d.Attempts) {
			return fault.Conflict.Errorf("%s has a newer attempt than the one you saw; nothing was changed", s.Task.Ref(d)).Next(next.Do("read it, and decide again"))
		}
	}
	return nil
}

// One returns the selected deliverable, if there is just one.
func (s Selection) One() (*Deliverable, error) {
	all := s.Deliverables(s.Task)
	if len(all) == 1 {
		return all[0], nil
	}
	refs := make([]string, len(all))
	for i, d := range all {
		refs[i] = s.Task.Ref(d)
	}
	return nil, fault.BadInput.Errorf("%s has several deliverables", s.Task.ID).Next(next.Do("name one: " + fault.Some(refs)))
}

// Grants returns what the user chose for the selected deliverables.
func (s Selection) Grants() Grants { return s.Task.GrantsFor(s.Deliverables(s.Task)...) }
