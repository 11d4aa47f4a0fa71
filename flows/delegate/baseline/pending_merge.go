package baseline

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// addPending merges into b what the work tree still has of the pending results,
// and none of the user's own edits to the same files.
func addPending(ctx context.Context, r *repo.Repo, head project.Head, b *task.Baseline) error {
	s, err := r.Ledger.Read()
	if err != nil {
		return err
	}
	list, err := ReadPending(s, r.Project.Worktree())
	if err != nil || len(list) == 0 {
		return err
	}
	var gone []string
	list = slices.DeleteFunc(list, func(p Pending) bool {
		expired := !r.Clone.Has(p.Base, p.Result, p.Head)
		if expired {
			gone = append(gone, p.Ref)
		}
		return expired
	})
	paths := make([][]string, len(list))
	for i, p := range list {
		if paths[i], err = r.Clone.Changed(p.Base, p.Result); err != nil {
			return err
		}
		paths[i] = without(paths[i], p.Committed)
	}
	worktree, err := r.Site().Snapshot(ctx, head.Tree, slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths...)))))
	if err != nil {
		return err
	}
	var changed []Pending
	for i, p := range list {
		committed, err := p.committed(ctx, r, head.Tree, b.Tree, paths[i])
		if err != nil {
			return err
		}
		rest := without(paths[i], committed)
		tree, err := p.apply(ctx, r, head.Tree, worktree, b.Tree, rest)
		switch {
		case err != nil:
			return err
		case tree != b.Tree:
			b.Tree, b.Pending = tree, append(b.Pending, p.Ref)
		case len(rest) == 0 || time.Since(p.At) > pendingFor:
			gone = append(gone, p.Ref)
		}
		if p.Committed = append(p.Committed, committed...); len(committed) > 0 {
			changed = append(changed, p)
		}
	}
	if len(gone)+len(changed) == 0 {
		return nil
	}
	return r.Ledger.Update(func(tx *ledger.Tx) error {
		tx.Say("pending results: %d committed in whole or part, %d forgotten", len(changed), len(gone))
		return ChangePending(tx, r.Project.Worktree(), gone, changed...)
	})
}

// committed returns those of paths that have changed in head, and to which p can add nothing in onto.
func (p Pending) committed(ctx context.Context, r *repo.Repo, head, onto object.ID, paths []string) ([]string, error) {
	moved, err := differing(r, p.Head, head, paths)
	if err != nil || len(moved) == 0 {
		return nil, err
	}
	lacking, err := p.lacking(ctx, r, onto, moved)
	return without(moved, lacking), err
}

// lacking returns those of paths in which tree is without p's change: merging it in would cleanly change them.
func (p Pending) lacking(ctx context.Context, r *repo.Repo, tree object.ID, paths []string) ([]string, error) {
	merged, conflicts, err := p.merge(ctx, r, tree, paths)
	if err != nil {
		return nil, err
	}
	return differing(r, tree, merged, without(paths, conflicts))
}

// apply returns onto with p's changes to paths, as far as the work tree has them and head does not.
func (p Pending) apply(ctx context.Context, r *repo.Repo, head, worktree, onto object.ID, paths []string) (object.ID, error) {
	live, err := differing(r, head, worktree, paths)
	if err != nil || len(live) == 0 {
		return onto, err
	}
	reverted, err := p.lacking(ctx, r, worktree, live)
	if err != nil {
		return "", err
	}
	live = slices.DeleteFunc(without(live, reverted), func(path string) bool { return p.erased(r, worktree, path) })
	merged, conflicts, err := p.merge(ctx, r, onto, live)
	if err != nil {
		return "", err
	}
	clean := without(live, conflicts)
	if onto, err = object.Pick(r.Clone.Objects, onto, merged, clean); err != nil || p.Conflicted {
		return onto, err
	}
	// It merged when it was accepted, and HEAD has not changed these files, so it was built on included edits.
	return object.Pick(r.Clone.Objects, onto, p.Result, without(live, clean))
}

// erased reports whether p added lines to a file and tree has none of them. A
// merge cannot tell: where the user wrote in their place, it only conflicts.
func (p Pending) erased(r *repo.Repo, tree object.ID, path string) bool {
	lines := func(tree object.ID) map[string]bool {
		content, _ := object.NewFinder(r.Clone.Objects, tree).Content(path) // it has just been merged
		set := map[string]bool{}
		for line := range strings.Lines(string(content)) {
			set[strings.TrimSpace(line)] = true
		}
		return set
	}
	before, now, added := lines(p.Base), lines(tree), false
	for line := range lines(p.Result) {
		if line != "" && !before[line] {
			if added = true; now[line] {
				return false
			}
		}
	}
	// A file that the result made, and that is still there, has only been rewritten.
	return added && (len(before) > 0 || len(now) == 0)
}

func (p Pending) merge(ctx context.Context, r *repo.Repo, onto object.ID, paths []string) (object.ID, []string, error) {
	part, err := object.Pick(r.Clone.Objects, p.Base, p.Result, paths)
	if err != nil {
		return "", nil, err
	}
	return r.Clone.Merge(ctx, p.Base, onto, part)
}

// differing returns those among some files that differ between two trees.
func differing(r *repo.Repo, a, b object.ID, among []string) ([]string, error) {
	picked, err := object.Pick(r.Clone.Objects, a, b, among)
	if err != nil {
		return nil, err
	}
	return r.Clone.Changed(a, picked)
}

// without returns the items of all that are not in some.
func without(all, some []string) []string {
	drop := make(map[string]bool, len(some))
	for _, item := range some {
		drop[item] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return drop[item] })
}

// pendingFor is how long a result that has left the work tree uncommitted, as
// in a stash, is still looked for there.
const pendingFor = 7 * 24 * time.Hour
