package supervisor

import (
	"context"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
)

// lend gives child a sandbox on parent's work while it runs, and then gives parent
// one on what child left. The child uses parent's slot, so it never waits for one.
func (s *shift) lend(ctx context.Context, parent, child *crew, run func()) error {
	if child.Advisory() {
		run()
		return nil
	}
	s.disconnect()
	if err := s.move(ctx, child); err != nil {
		return err
	}
	run()
	if err := s.move(ctx, parent); err != nil {
		return err
	}
	s.connect(parent)
	return nil
}

// move captures the stopped sandbox, and opens one for c on that work. The old
// workspace goes only when a crash would find the new one.
func (s *shift) move(ctx context.Context, c *crew) error {
	tree, err := s.snapshot(ctx, s.env.Workspace, s.env.View.Shape, s.env.Foreign)
	if err != nil {
		return err
	}
	known, err := baseline.Knowing(s.repo, s.settings, c.site.Known, baseline.Writes{Deliverable: s.deliverable, Attempt: s.record, From: s.record.Baseline.Tree, To: tree})
	if err != nil {
		return err
	}
	if tree, known, err = s.carryIgnored(s.record.IgnoredTree, tree, known); err != nil {
		return err
	}
	s.moves++
	next, err := environment.Open(ctx, s.repo, s.settings, c.siteOn(tree, s.workspaceDir(), known))
	if err != nil {
		return err
	}
	old := s.env
	s.env = next
	if err = s.saveManifest(); err != nil || s.record.Kept == old.Workspace.Root() {
		old.Keep()
	}
	old.Close()
	return err
}
