package provenance

import (
	"slices"

	"git-dst/flows/match"
	"git-dst/flows/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Traced is a commit with what receipts account for in it.
type Traced struct {
	history.Commit
	Trailers []receipt.Trailer
	Expected []*receipt.Record // those that its trailers, its note or a hint point to
	Claims   []match.Claim
}

// Hints name further receipts to expect in commits, such as those of the commits that they replace.
type Hints map[object.ID][]*receipt.Record

// Subject returns a commit as something to match receipts against.
func (b *Book) Subject(c history.Commit) *match.Subject {
	var files *object.Finder
	return &match.Subject{Objects: b.Objects, Changes: c.Changes, Has: func(path string) bool {
		var err error
		if files == nil {
			files, err = b.Files(c.ID)
		}
		e, findErr := files.Find(path)
		return err != nil || findErr != nil || e.Exists() // in doubt, nothing was renamed
	}}
}

// Find returns the receipt that a trailer of a commit points to, or nil.
func (b *Book) Find(t receipt.Trailer, commit object.ID) *receipt.Record {
	if t.ID == "" {
		for _, e := range b.Note(commit) {
			if e.Err == nil && e.Receipt != nil && e.Receipt.Task == t.Task {
				t.ID = e.ID
			}
		}
	}
	if copies := b.copies[t.ID]; len(copies) > 0 && copies[0].Receipt.Task == t.Task {
		return copies[0]
	}
	return nil
}

// Pointed returns the receipts that a commit's message and note point to.
func (b *Book) Pointed(commit object.ID, message string) (records []*receipt.Record) {
	for _, t := range receipt.Trailers(message) {
		if r := b.Find(t, commit); r != nil {
			records = append(records, r)
		}
	}
	for _, e := range b.Note(commit) {
		if e.Err == nil && e.Receipt != nil && !slices.Contains(records, b.copies[e.ID][0]) {
			records = append(records, b.copies[e.ID][0])
		}
	}
	return records
}

// Trace matches receipts to commits: first where they are expected, and then
// by content alone, for those that were not found whole.
func (b *Book) Trace(commits []history.Commit, hints Hints) ([]Traced, error) {
	traced, whole := make([]Traced, len(commits)), map[receipt.ID]bool{}
	for i, c := range commits {
		t := &traced[i]
		*t = Traced{Commit: c, Trailers: receipt.Trailers(c.Message), Expected: append(b.Pointed(c.ID, c.Message), hints[c.ID]...)}
		var err error
		if t.Claims, err = b.Subject(c).Claims(t.Expected, nil); err != nil {
			return nil, err
		}
		for _, claim := range t.Claims {
			whole[claim.ID] = whole[claim.ID] || claim.Intact()
		}
	}
	index := match.NewIndex(slices.DeleteFunc(b.Receipts(), func(r *receipt.Record) bool { return whole[r.ID] }))
	for i := range traced {
		t := &traced[i]
		s := b.Subject(t.Commit)
		if others := index.Candidates(s, t.Time, match.Added); len(others) > 0 {
			t.Claims, _ = s.Claims(t.Expected, others)
		}
		if err := s.Err(); err != nil {
			return nil, err
		}
	}
	return traced, nil
}

// sound returns the claims that are neither badly signed nor at odds with the commit.
func sound(s *match.Subject, claims []match.Claim) []match.Claim {
	return slices.DeleteFunc(claims, func(c match.Claim) bool {
		_, err := c.Key()
		return c.Signed() && err != nil || s.Check(c.Receipt) != nil
	})
}
