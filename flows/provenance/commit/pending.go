package commit

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

const (
	// pendingDir holds, in the ledger, the receipts that no commit has used up yet.
	pendingDir = "receipts"
	// pendingFor bounds how long one that was never committed slows commits down.
	// After that its content is still found, when it is pushed or repaired.
	pendingFor = 7 * 24 * time.Hour
)

// Keep stores receipts in the clone, as the note on one of its objects, and for the hooks to find.
func Keep(tx *ledger.Tx, target object.ID, records ...*receipt.Record) {
	var note []byte
	for _, r := range records {
		note = append(note, r.Line+"\n"...)
		tx.Put(pendingDir+"/"+string(r.ID), []byte(r.Line+"\n"))
	}
	tx.Note(target, note)
}

// pending is the receipts that await a commit.
type pending struct {
	all      []*receipt.Record
	expected []*receipt.Record // those whose content is in the work tree, and so may be staged in any part
	expired  []receipt.ID
}

// awaited returns the ledger, and the names in its pendingDir.
func (w *worktree) awaited() (*ledger.Snapshot, []string, error) {
	if w.repo == nil {
		return nil, nil, nil
	}
	s, err := w.repo.Ledger.Read()
	if err != nil {
		return nil, nil, err
	}
	names, err := s.List(pendingDir)
	return s, names, err
}

func (w *worktree) pending() (p pending, err error) {
	s, names, err := w.awaited()
	for _, name := range names {
		r, err := readPending(s, name)
		switch {
		case err != nil:
			return p, err
		case time.Since(r.Receipt.Time) > pendingFor:
			p.expired = append(p.expired, r.ID)
		case slices.ContainsFunc(r.Receipt.Files, w.holds):
			p.expected = append(p.expected, r)
			fallthrough
		default:
			p.all = append(p.all, r)
		}
	}
	w.book.Adopt(w.Root, p.all...)
	return p, err
}

// holds reports whether the work tree has much of what was written in f.
func (w *worktree) holds(f receipt.File) bool {
	file := filepath.Join(w.Root, f.Path)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || len(f.Hunks) == 0 {
		return false
	}
	content, _ := os.ReadFile(file) // unreadable holds nothing
	return match.Look(&f, receipt.NewText(content)).Much()
}

// settle forgets the pending receipts that a commit's claims have used up.
func (w *worktree) settle(ctx context.Context, p pending, claims []match.Claim) error {
	done := p.expired
	for _, c := range claims {
		if !slices.ContainsFunc(p.all, func(r *receipt.Record) bool { return r.ID == c.ID }) {
			continue
		}
		used := c.Intact()
		if !used {
			left, err := w.uncommitted(ctx, c.Receipt.Paths())
			if err != nil {
				return err
			}
			used = !left
		}
		if used {
			done = append(done, c.ID)
		}
	}
	if len(done) == 0 {
		return nil
	}
	return w.repo.Ledger.Update(func(tx *ledger.Tx) error {
		tx.Say("receipts no longer await a commit: %s", done)
		for _, id := range done {
			tx.Delete(pendingDir + "/" + string(id))
		}
		return nil
	})
}

// uncommitted reports whether any of paths has changes that are not committed.
func (w *worktree) uncommitted(ctx context.Context, paths []string) (bool, error) {
	left, err := w.Uncommitted(ctx, paths)
	slices.Sort(left)
	return slices.ContainsFunc(paths, func(path string) bool { _, ok := slices.BinarySearch(left, path); return ok }), err
}
