package provenance

import (
	"cmp"
	"context"
	"slices"

	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Traced is a commit with what receipts account for in it.
type Traced struct {
	history.Commit
	Expected []*receipt.Record // those that its trailers, its note or a hint point to
	Claims   []match.Claim
}

// Hints name further receipts to expect in commits, such as those of the commits that they replace.
type Hints map[object.ID][]*receipt.Record

// Subject returns a commit as something to match receipts against.
func (b *Book) Subject(c history.Commit) *match.Subject {
	var files *object.Finder
	return &match.Subject{Texts: b.Texts, Changes: c.Changes, Has: func(path string) bool {
		var err error
		if files == nil {
			files, err = b.Files(c.ID)
		}
		e, findErr := files.Find(path)
		return err != nil || findErr != nil || e.Exists() // in doubt, nothing was renamed
	}}
}

// Trace matches receipts to commits: first where they are expected, and then
// by content alone, for their files that were not found there.
func (b *Book) Trace(ctx context.Context, commits []history.Commit, hints Hints) ([]Traced, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	traced, found := make([]Traced, len(commits)), map[*receipt.File]bool{}
	for i, c := range commits {
		t := &traced[i]
		*t = Traced{Commit: c, Expected: append(b.Pointed(c.ID, c.Message), hints[c.ID]...)}
		var err error
		if t.Claims, err = b.Subject(c).Claims(t.Expected, nil); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		for _, claim := range t.Claims {
			for _, p := range claim.Parts {
				found[p.File] = true
			}
		}
	}
	index := match.NewIndex(b.Receipts(), found)
	for i := range traced {
		t := &traced[i]
		s := b.Subject(t.Commit)
		if others := index.Candidates(s, t.Time); len(others) > 0 {
			t.Claims, _ = s.Claims(t.Expected, b.bestOf(others))
		}
		if err := cmp.Or(context.Cause(ctx), s.Err()); err != nil {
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
