package task

import (
	"maps"
	"slices"

	"git-dst/flows/settings"
)

// Grants is what the user chose for a task on the command line. No plan or agent can set it.
type Grants struct {
	Flags   settings.Flags `json:"flags,omitempty"`
	Include []string       `json:"include,omitempty"`
}

// With returns g after the user has given more.
func (g Grants) With(more Grants) Grants {
	flags := settings.Flags{}
	maps.Copy(flags, g.Flags)
	maps.Copy(flags, more.Flags)
	if len(flags) == 0 {
		flags = nil
	}
	return Grants{Flags: flags, Include: slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.Include, more.Include))))}
}

// GrantsFor returns what holds for some of t's deliverables.
func (t *Task) GrantsFor(some ...*Deliverable) Grants {
	g := t.Grants
	for _, d := range some {
		g = g.With(d.Grants)
	}
	return g
}

// Grant gives more to some deliverables alone. Only the task's own cap is for them all.
func (t *Task) Grant(more Grants, to ...*Deliverable) {
	const taskCap = "max_task_cost"
	more = Grants{}.With(more) // a copy
	if limit, given := more.Flags[taskCap]; given {
		t.Grants = t.Grants.With(Grants{Flags: settings.Flags{taskCap: limit}})
		delete(more.Flags, taskCap)
	}
	for _, d := range to {
		d.Grants = d.Grants.With(more)
	}
}
