package attempt

import (
	"context"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/task"
)

// handOver gives child a sandbox on parent's work while it runs, and then gives parent
// one on what child left. The child uses parent's slot, so it never waits for one.
func (m *meteredRun) handOver(ctx context.Context, parent, child *roleRun, run func()) error {
	if child.Advisory() {
		run()
		return nil
	}
	m.disconnect()
	if err := m.move(ctx, child); err != nil {
		return err
	}
	run()
	if err := m.move(ctx, parent); err != nil {
		return err
	}
	m.connect(parent)
	return nil
}

// move takes a snapshot of the stopped environment, and opens one for a role on those files.
// The old workspace goes only when a crash would find the new one.
func (m *meteredRun) move(ctx context.Context, role *roleRun) error {
	old := m.place.env
	tree, left, err := m.snapshot(ctx, old, m.progress.leftovers)
	if err != nil {
		return err
	}
	sofar := &task.Attempt{N: m.n, Baseline: m.baseline, Tree: tree}
	known, err := baseline.Knowing(m.repo, m.settings, role.known, baseline.WritesOf(m.deliverable, sofar))
	if err != nil {
		return err
	}
	carried, err := m.carryIgnored(left.ignored.IgnoredTree, tree, known)
	if err != nil {
		return err
	}
	left.ignored = carried.ignored
	env, err := m.openEnvironment(ctx, role, carried.tree, carried.known, m.place.moves+1)
	if err != nil {
		return err
	}
	m.place, m.progress.leftovers = workplace{env: env, moves: m.place.moves + 1}, left
	if err = m.moved(m.place, m.progress); err != nil || left.kept == old.Location() {
		old.Keep()
	}
	old.Close()
	return err
}
