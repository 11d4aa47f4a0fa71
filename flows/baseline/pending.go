package baseline

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"git-dst/flows/desk"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// pendingFor is how long a result that has left the work tree uncommitted, as
// in a stash, is still looked for there.
const pendingFor = 7 * 24 * time.Hour

// Pending is a result that was accepted into a work tree and may not be committed yet.
type Pending struct {
	Ref    string    `json:"ref"`    // TASK/NAME
	Base   object.ID `json:"base"`   // its baseline's tree
	Result object.ID `json:"result"` // its tree, as the project's Git converted it
	Head   object.ID `json:"head"`   // HEAD's tree when it was accepted
	At     time.Time `json:"at"`
}

func pendingFile(worktree string) string { return "pending/" + task.WorktreeFile(worktree) + ".json" }

// ReadPending lists a work tree's pending results, in the order accepted.
func ReadPending(s *ledger.Snapshot, worktree string) (list []Pending, err error) {
	if err := task.ReadJSON(s, pendingFile(worktree), &list); !errors.Is(err, fs.ErrNotExist) {
		return list, err
	}
	return nil, nil
}

// ChangePending forgets the pending results named in gone, and records those in added.
func ChangePending(tx *ledger.Tx, worktree string, gone []string, added ...Pending) error {
	list, err := ReadPending(tx.Snapshot, worktree)
	if err != nil {
		return err
	}
	list = slices.DeleteFunc(list, func(p Pending) bool {
		return slices.Contains(gone, p.Ref) || slices.ContainsFunc(added, func(a Pending) bool { return a.Ref == p.Ref })
	})
	if list = append(list, added...); len(list) == 0 {
		tx.Delete(pendingFile(worktree))
		return nil
	}
	return task.WriteJSON(tx, pendingFile(worktree), list)
}

// addPending merges into b what the work tree still has of the pending results,
// and none of the user's own edits to the same files.
func addPending(ctx context.Context, d *desk.Desk, head project.Head, b *task.Baseline) error {
	s, err := d.Ledger.Read()
	if err != nil {
		return err
	}
	list, err := ReadPending(s, d.Project.Worktree())
	if err != nil || len(list) == 0 {
		return err
	}
	paths := make([][]string, len(list))
	for i, p := range list {
		if paths[i], err = differing(d, p.Base, p.Result, nil); err != nil {
			return err
		}
	}
	work, err := d.Site().Snapshot(ctx, head.Tree, slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths...)))))
	if err != nil {
		return err
	}
	var gone []string
	for i, p := range list {
		committed, err := differing(d, p.Head, head.Tree, paths[i])
		if err != nil {
			return err
		}
		tree, err := p.apply(ctx, d, head.Tree, work, b.Tree, paths[i], committed)
		switch {
		case err != nil:
			return err
		case tree != b.Tree:
			b.Tree, b.Pending = tree, append(b.Pending, p.Ref)
		case len(committed) == len(paths[i]) || time.Since(p.At) > pendingFor:
			gone = append(gone, p.Ref)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	return d.Ledger.Update(func(tx *ledger.Tx) error {
		tx.Say("no longer pending: %v", gone)
		return ChangePending(tx, d.Project.Worktree(), gone)
	})
}

// apply returns onto with p's changes to paths, as far as the work tree has them and head does not.
func (p Pending) apply(ctx context.Context, d *desk.Desk, head, work, onto object.ID, paths, committed []string) (object.ID, error) {
	live, err := differing(d, head, work, paths)
	if err != nil || len(live) == 0 {
		return onto, err
	}
	// Where merging the result in again would change the work tree, the user has taken it out.
	again, editedSince, err := p.merge(ctx, d, work, live)
	if err != nil {
		return "", err
	}
	reverted, err := differing(d, work, again, without(live, editedSince))
	if err != nil {
		return "", err
	}
	live = without(live, reverted)
	merged, conflicts, err := p.merge(ctx, d, onto, live)
	if err != nil {
		return "", err
	}
	if onto, err = object.Pick(d.Clone.Objects, onto, merged, without(live, conflicts)); err != nil {
		return "", err
	}
	// A conflict in a file that HEAD has not changed means the result was built on included edits.
	return object.Pick(d.Clone.Objects, onto, p.Result, without(without(live, without(live, conflicts)), committed))
}

func (p Pending) merge(ctx context.Context, d *desk.Desk, onto object.ID, paths []string) (object.ID, []string, error) {
	part, err := object.Pick(d.Clone.Objects, p.Base, p.Result, paths)
	if err != nil {
		return "", nil, err
	}
	return d.Clone.Merge(ctx, p.Base, onto, part)
}

// differing returns the files that differ between two trees: all, or those among some.
func differing(d *desk.Desk, a, b object.ID, among []string) ([]string, error) {
	if among == nil {
		changes, err := object.Diff(d.Clone.Objects, a, b)
		return object.Paths(changes), err
	}
	picked, err := object.Pick(d.Clone.Objects, a, b, among)
	if err != nil {
		return nil, err
	}
	return differing(d, a, picked, nil)
}

// without returns the items of all that are not in some. It is never nil.
func without(all, some []string) []string {
	drop := make(map[string]bool, len(some))
	for _, item := range some {
		drop[item] = true
	}
	return slices.DeleteFunc(append([]string{}, all...), func(item string) bool { return drop[item] })
}
