package task

import (
	"maps"
	"slices"
)

// Graph finds a task's deliverables by name, and tells which can build on which.
type Graph map[string]*Deliverable

// Graph returns the graph of t's needs. It takes time in proportion to t's size, so keep it for a loop.
func (t *Task) Graph() Graph {
	g := make(Graph, len(t.Deliverables))
	for _, d := range t.Deliverables {
		g[d.Name] = d
	}
	return g
}

// Ordered returns roots and all that they need, each after what it needs.
func (t *Task) Ordered(roots ...*Deliverable) []*Deliverable {
	g, seen := t.Graph(), map[*Deliverable]bool{}
	var order []*Deliverable
	var visit func(d *Deliverable)
	visit = func(d *Deliverable) {
		if seen[d] {
			return
		}
		seen[d] = true
		for _, name := range d.Plan.Needs {
			visit(g[name])
		}
		order = append(order, d)
	}
	for _, d := range roots {
		visit(d)
	}
	return order
}

// Needs returns all that d needs, however indirectly, each after what it needs.
func (t *Task) Needs(d *Deliverable) []*Deliverable {
	order := t.Ordered(d)
	return order[:len(order)-1]
}

// Inputs returns those of Needs whose results a new attempt at d builds on.
// Behind a need that was accepted or done by hand, some may have been discarded.
func (t *Task) Inputs(d *Deliverable) []*Deliverable {
	g := t.Graph()
	return slices.DeleteFunc(t.Needs(d), func(need *Deliverable) bool { return !g.usable(need) || need.DoneByHand() })
}

// OutdatedBy returns a deliverable that d's result was built on and that has
// since been reworked or discarded, or nil.
func (g Graph) OutdatedBy(d *Deliverable) *Deliverable {
	a := d.Result()
	if a == nil || !d.In(Ready, Failed, Halted) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(a.Baseline.Needs)) {
		need := g[name]
		if !need.In(Ready, Accepted) || need.Result().N != a.Baseline.Needs[name] || need.DoneByHand() {
			return need
		}
	}
	return nil
}

// Stale reports whether d's result was built on one that no longer stands.
func (t *Task) Stale(d *Deliverable) bool { return t.Graph().OutdatedBy(d) != nil }

// DoneByHand reports whether d was completed with 'done', not by accepting a result.
func (d *Deliverable) DoneByHand() bool {
	return d.State == Accepted && d.Verdicts[len(d.Verdicts)-1].Event == Done
}

// usable reports whether others can build on d.
func (g Graph) usable(d *Deliverable) bool {
	return d.State == Accepted || d.State == Ready && d.Last().Checks.Outcome() != ChecksFailed && !d.Last().Review.Objects() && g.OutdatedBy(d) == nil
}

// Lacking returns the deliverables that d needs and cannot yet build on.
func (g Graph) Lacking(d *Deliverable) (needs []*Deliverable) {
	for _, name := range d.Plan.Needs {
		if !g.usable(g[name]) {
			needs = append(needs, g[name])
		}
	}
	return needs
}

// Runnable reports whether a supervisor would find something to start.
func (t *Task) Runnable() bool {
	g := t.Graph()
	return slices.ContainsFunc(t.Deliverables, func(d *Deliverable) bool {
		return d.State == Waiting && len(g.Lacking(d)) == 0
	})
}

// Lacking returns the names of the deliverables that cannot yet build on all that they need.
func (t *Task) Lacking() map[string]bool {
	g, names := t.Graph(), map[string]bool{}
	for _, d := range t.Deliverables {
		if len(g.Lacking(d)) > 0 {
			names[d.Name] = true
		}
	}
	return names
}

// Advance queues what has all it needs, and unqueues what no longer has. It is for a
// supervisor alone, on the deliverables that are its own, and reports whether anything changed.
func (t *Task) Advance(own func(name string) bool) (changed bool) {
	g := t.Graph()
	for _, d := range t.Deliverables {
		if !d.In(Waiting, Queued) || !own(d.Name) {
			continue
		}
		event := Queue
		if len(g.Lacking(d)) > 0 {
			event = Block
		}
		if d.Can(event) {
			changed = t.Apply(d, event) == nil || changed
		}
	}
	return changed
}
