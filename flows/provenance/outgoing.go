package provenance

import (
	"context"
	"maps"
	"slices"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/object"
)

// absent returns the receipts that are in none of sets.
func (b *Book) absent(sets ...notes.Set) []*receipt.Record {
	present := map[receipt.ID]bool{}
	for _, set := range sets {
		for _, lines := range set {
			for _, line := range lines {
				if e := b.learn(line); e.Err == nil {
					present[e.ID] = true
				}
			}
		}
	}
	return slices.DeleteFunc(b.Receipts(), func(r *receipt.Record) bool { return present[r.ID] })
}

// outgoing returns the lines that a remote lacks for the commits that it has.
func (b *Book) outgoing(ctx context.Context, theirs notes.Set, has []object.ID) (notes.Set, error) {
	commits, err := b.since(ctx, b.absent(theirs), has, nil)
	if err != nil {
		return nil, err
	}
	traced, _, err := b.Record(ctx, commits, nil) // no hook saw a squash that was made on a server
	if err != nil {
		return nil, err
	}
	outgoing, err := b.published(ctx, b.stored.Without(theirs), has)
	if err != nil {
		return nil, err
	}
	// A trailer can outlive its content. Its receipt then goes on the commit's tree, where it claims nothing.
	absent := b.absent(theirs, outgoing)
	for _, t := range traced {
		for _, r := range b.Pointed("", t.Message) {
			if !slices.ContainsFunc(absent, func(a *receipt.Record) bool { return a.ID == r.ID }) {
				continue
			}
			tree, err := object.TreeOf(b.Objects, t.ID)
			if err == nil {
				r, err = b.publishable(ctx, r.ID)
			}
			if err != nil {
				return nil, err
			}
			outgoing.Add(tree, r.Line)
		}
	}
	return outgoing, nil
}

// held counts those of some receipts that would be sent if the user pushed every commit that a remote lacks.
// The others are of commits that were reset away, or of results that are not committed yet.
func (b *Book) held(ctx context.Context, unsent []*receipt.Record, has []object.ID) (int, error) {
	if len(unsent) == 0 {
		return 0, nil
	}
	tips, err := b.LocalTips(ctx)
	if err != nil || len(tips) == 0 {
		return 0, err
	}
	commits, err := b.since(ctx, unsent, has, tips)
	if err != nil {
		return 0, err
	}
	traced, err := b.Trace(ctx, commits, nil)
	due := map[receipt.ID]bool{}
	for _, t := range traced {
		for _, r := range t.Expected {
			due[r.ID] = true
		}
		for _, claim := range t.Claims {
			due[claim.ID] = true
		}
	}
	return len(slices.DeleteFunc(unsent, func(r *receipt.Record) bool { return !due[r.ID] })), err
}

// published returns the notes on those commits that some tips have.
func (b *Book) published(ctx context.Context, set notes.Set, tips []object.ID) (notes.Set, error) {
	here, err := b.List(ctx, history.Only(slices.Collect(maps.Keys(set))...))
	if err != nil {
		return nil, err
	}
	private, err := b.List(ctx, history.Selection{Tips: here, Not: tips})
	published := notes.Set{}
	for _, commit := range here {
		published[commit] = set[commit]
	}
	for _, commit := range private {
		delete(published, commit)
	}
	return published, err
}

// since returns the commits that are leaving, or else that the remote has, from the oldest of some receipts on.
func (b *Book) since(ctx context.Context, receipts []*receipt.Record, has, leaving []object.ID) ([]history.Commit, error) {
	if len(receipts) == 0 {
		return nil, nil
	}
	oldest := slices.MinFunc(receipts, func(x, y *receipt.Record) int { return x.Receipt.Time.Compare(y.Receipt.Time) })
	selection := history.Selection{Tips: has, Since: oldest.Receipt.Time}
	if leaving != nil {
		selection.Tips, selection.Not = leaving, has
	}
	return b.Log(ctx, selection)
}

// hasNews reports whether outgoing might find something. It makes known the receipts that the remote may lack.
func (b *Book) hasNews(ctx context.Context, last notes.Offer, leaving []object.ID) (bool, error) {
	tip, err := b.tip(ctx)
	if err == nil {
		err = b.adoptAll(ctx)
	}
	if err != nil {
		return false, err
	}
	unsent, err := notes.Beyond(ctx, b.Git, tip, last.Notes)
	if err != nil {
		return false, err
	}
	if due, err := b.published(ctx, unsent, slices.Concat(last.Tips, leaving)); err != nil || len(due) > 0 {
		return true, err
	}
	b.include(unsent)
	commits, err := b.since(ctx, b.Receipts(), last.Tips, leaving)
	if err != nil {
		return false, err
	}
	traced, err := b.Trace(ctx, commits, nil)
	return slices.ContainsFunc(traced, func(t Traced) bool { return len(t.Expected)+len(t.Claims) > 0 }), err
}
