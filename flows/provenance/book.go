// Package provenance joins a repository's history to its receipts: it traces
// commits, records what it finds as notes, answers blame, and exchanges notes
// with remotes.
package provenance

import (
	"context"
	"maps"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/git"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/object"
	"git-dst/gitstate/sshsig"
)

// Book is a repository with the receipts that are known in it.
type Book struct {
	*history.History
	Dir   string
	Texts *receipt.Texts

	stored notes.Set // what the repository's notes hold
	noted  notes.Set // and what was included from elsewhere
	unread []string  // the lines that are known but not parsed yet
	lines  map[string]Entry
	copies map[receipt.ID][]*receipt.Record // of each receipt
	own    map[receipt.ID]bool              // accepted here, so the user's to sign
	root   string                           // of the work tree, if there are own receipts

	pushedFile string // empty unless the project has state

	key        *sshsig.Signer // nil if the user has none
	configured bool
}

// Blank returns a book that knows no receipt yet. It must be closed.
func Blank(dir string) *Book {
	h := history.Open(git.User(dir))
	return &Book{
		History: h, Dir: dir, Texts: receipt.NewTexts(h.Objects), stored: notes.Set{}, noted: notes.Set{},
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
	tip, err := b.tip(ctx)
	if err != nil {
		return err
	}
	if b.stored, err = notes.Read(ctx, b.Git, tip); err != nil {
		return err
	}
	b.include(b.stored)
	return nil
}

func (b *Book) tip(ctx context.Context) (object.ID, error) {
	tip, err := notes.Tip(ctx, b.Git, notes.Ref)
	if err != nil {
		return "", fault.BadInput.Errorf("%w", err).Next(next.Do("run this in a repository, or name one with --path"))
	}
	return tip, nil
}

// LoadFor is Load if a message has trailers or one of commits has a note. The notes grow with history.
func (b *Book) LoadFor(ctx context.Context, message string, commits ...object.ID) error {
	if len(receipt.Trailers(message)) == 0 {
		if noted, err := notes.Any(ctx, b.Git, commits...); err != nil || !noted {
			return err
		}
	}
	return b.Load(ctx)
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
	tip, err := b.tip(ctx)
	if err != nil {
		return false, err
	}
	more, err := notes.Beyond(ctx, b.Git, offer.Notes, tip)
	return len(more) == 0, err
}

func (b *Book) include(set notes.Set) {
	for _, target := range slices.Sorted(maps.Keys(set)) {
		b.noted.Add(target, set[target]...)
		b.unread = append(b.unread, set[target]...)
	}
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
