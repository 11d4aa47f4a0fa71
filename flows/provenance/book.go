// Package provenance joins a repository's history to its receipts: it traces
// commits, records what it finds as notes, answers blame, and exchanges notes
// with remotes.
package provenance

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/receipt"
	"git-dst/gitstate/git"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/object"
)

// Book is a repository with the receipts that are known in it.
type Book struct {
	*history.History
	Dir string

	stored notes.Set // what the repository's notes hold
	noted  notes.Set // and what was included from elsewhere
	lines  map[string]Entry
	copies map[receipt.ID][]*receipt.Record // of each receipt, the best first
	own    map[receipt.ID]bool              // accepted here, so the user's to sign
	root   string                           // of the work tree, if there are own receipts
}

// Entry is a line of a note, or why it is no record.
type Entry struct {
	*receipt.Record
	Err error
}

// Blank returns a book that knows no receipt yet. It must be closed.
func Blank(dir string) *Book {
	return &Book{
		History: history.Open(git.User(dir)), Dir: dir, stored: notes.Set{}, noted: notes.Set{},
		lines: map[string]Entry{}, copies: map[receipt.ID][]*receipt.Record{}, own: map[receipt.ID]bool{},
	}
}

// Open returns the book of the repository at dir, bare or not, with its notes. It must be closed.
func Open(ctx context.Context, dir string) (*Book, error) {
	b := Blank(dir)
	if err := b.Load(ctx); err != nil {
		return nil, err
	}
	return b, nil
}

// Load reads the repository's notes, unless it has.
func (b *Book) Load(ctx context.Context) error {
	if len(b.stored) > 0 {
		return nil
	}
	tip, err := notes.Tip(ctx, b.Git, notes.Ref)
	if err != nil {
		return fault.BadInput.Errorf("%w.\nRun this in a repository, or name one with --path", err)
	}
	if b.stored, err = notes.Read(ctx, b.Git, tip); err != nil {
		return err
	}
	b.include(b.stored)
	return nil
}

// HasNotes reports whether the repository has any note.
func (b *Book) HasNotes() bool { return len(b.stored) > 0 }

// Merged reports whether the repository's notes hold every line of a remote's.
func (b *Book) Merged(ctx context.Context, offer notes.Offer) (bool, error) {
	if offer.Notes == "" {
		return true, nil
	}
	if here, err := b.List(ctx, history.Only(offer.Notes)); err != nil || len(here) == 0 {
		return false, err
	}
	theirs, err := notes.Read(ctx, b.Git, offer.Notes)
	return len(theirs.Without(b.stored)) == 0, err
}

func (b *Book) include(set notes.Set) {
	for _, target := range slices.Sorted(maps.Keys(set)) {
		for _, line := range set[target] {
			b.noted.Add(target, line)
			b.learn(line)
		}
	}
}

func (b *Book) learn(line string) Entry {
	e, known := b.lines[line]
	if known {
		return e
	}
	e.Record, e.Err = receipt.Parse(line)
	b.lines[line] = e
	if e.Err == nil && e.Receipt != nil {
		b.copies[e.ID] = append(b.copies[e.ID], e.Record)
		slices.SortStableFunc(b.copies[e.ID], func(x, y *receipt.Record) int { return rank(x) - rank(y) })
	}
	return e
}

// rank orders the copies of a receipt: well signed, unsigned, badly signed.
func rank(r *receipt.Record) int {
	if !r.Signed() {
		return 1
	} else if _, err := r.Key(); err != nil {
		return 2
	}
	return 0
}

// Note returns the lines of a commit's note.
func (b *Book) Note(commit object.ID) (entries []Entry) {
	for _, line := range b.noted[commit] {
		entries = append(entries, b.lines[line])
	}
	return entries
}

// Copies returns the lines that hold one receipt, which differ in their signatures.
func (b *Book) Copies(id receipt.ID) []*receipt.Record { return b.copies[id] }

// Receipts returns the best copy of every receipt.
func (b *Book) Receipts() (all []*receipt.Record) {
	for _, id := range slices.Sorted(maps.Keys(b.copies)) {
		all = append(all, b.copies[id][0])
	}
	return all
}

// Store adds lines to the repository's notes, and returns how many were new.
func (b *Book) Store(ctx context.Context, set notes.Set) (int, error) {
	fresh := set.Without(b.stored)
	if err := notes.Append(ctx, b.Git, fresh); err != nil {
		return 0, err
	}
	for target, lines := range fresh {
		b.stored.Add(target, lines...)
	}
	b.include(fresh)
	return fresh.Len(), nil
}

// Range reads a range as the user typed it, and its commits.
func (b *Book) Range(ctx context.Context, text string) (history.Range, []history.Commit, error) {
	r, err := b.ResolveRange(ctx, text)
	if err != nil {
		return r, nil, b.revisionFault(text, err)
	}
	commits, err := b.Log(ctx, r.Commits())
	return r, commits, err
}

// Commit reads a commit's name as the user typed it.
func (b *Book) Commit(ctx context.Context, name string) (object.ID, error) {
	id, err := b.Resolve(ctx, name)
	return id, b.revisionFault(name, err)
}

func (b *Book) revisionFault(typed string, err error) error {
	if !errors.Is(err, history.ErrRevision) {
		return err
	}
	advice := "Check the name, or run 'git fetch --tags' if it is a remote's"
	if errors.Is(err, history.ErrNoStart) {
		advice = "Write START..END, with two dots"
	} else if file, err := os.Stat(filepath.Join(b.Dir, typed)); err == nil && !file.IsDir() {
		advice = "That is a file. Only 'git dst blame [REVISION] FILE' takes one, as its last argument"
	}
	return fault.BadInput.Errorf("%w.\n%s", err, advice)
}
