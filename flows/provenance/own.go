package provenance

import (
	"context"
	"errors"

	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/project"
)

// Adopt makes known some receipts that were accepted in the work tree at root.
func (b *Book) Adopt(root string, records ...*receipt.Record) {
	b.root = root
	for _, r := range records {
		b.learn(r.Line)
		b.own[r.ID] = true
	}
}

// openWithOwn is Open, with every receipt that was ever accepted in this project too.
func openWithOwn(ctx context.Context, dir string) (*Book, error) {
	b, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return b, b.adoptAll(ctx)
}

func (b *Book) adoptAll(ctx context.Context) error {
	r, err := repo.Open(ctx, b.Dir)
	if errors.Is(err, project.ErrNotFound) { // a bare repository has none
		return nil
	} else if err != nil {
		return err
	}
	defer r.Close()
	if r.Exists() {
		b.pushedFile = r.PushedFile()
	}
	lines, err := ownLines(ctx, r)
	for _, line := range lines {
		if e := b.learn(line); e.Err == nil {
			b.Adopt(r.Project.Root, e.Record)
		}
	}
	return err
}

// ownLines returns the lines of the notes in a project's state.
func ownLines(ctx context.Context, r *repo.Repo) (all []string, err error) {
	tip, err := r.Ledger.ReadRef(notes.Ref)
	if err != nil {
		return nil, err
	}
	own, err := notes.Read(ctx, r.Clone.Git(), tip)
	for _, lines := range own {
		all = append(all, lines...)
	}
	return all, err
}
