package provenance

import (
	"context"

	"git-dst/flows/fault"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/sshsig"
)

// Record notes on each commit the receipts that account for some of it. It
// returns the commits as traced, and how many lines were new.
func (b *Book) Record(ctx context.Context, commits []history.Commit, hints Hints) ([]Traced, int, error) {
	traced, err := b.Trace(ctx, commits, hints)
	if err != nil {
		return nil, 0, err
	}
	set := notes.Set{}
	for i, t := range traced {
		traced[i].Claims = sound(b.Subject(t.Commit), t.Claims)
		for _, claim := range traced[i].Claims {
			r, err := b.publishable(ctx, claim.ID)
			if err != nil {
				return nil, 0, err
			}
			set.Add(t.ID, r.Line)
		}
	}
	added, err := b.Store(ctx, set)
	return traced, added, err
}

// publishable returns a receipt's best copy, signed if it is the user's own and they have a key.
func (b *Book) publishable(ctx context.Context, id receipt.ID) (*receipt.Record, error) {
	r := b.best(id)
	if !b.own[id] {
		return r, nil
	}
	r, err := b.Sign(ctx, r)
	if err == nil {
		b.learn(r.Line)
	}
	return r, err
}

// Sign returns r signed with the user's Git SSH signing key, if they have one.
func (b *Book) Sign(ctx context.Context, r *receipt.Record) (*receipt.Record, error) {
	if r.Signed() {
		return r, nil
	}
	signer, err := b.signer(ctx)
	if signer != nil {
		r, err = r.Sign(ctx, signer)
	}
	return r, fault.Setup.Wrap(err)
}

// signer reads the user's settings once, since a commit may have thousands of receipts.
func (b *Book) signer(ctx context.Context) (_ *sshsig.Signer, err error) {
	if !b.configured {
		b.key, err = sshsig.Configured(ctx, b.Git, b.root)
		b.configured = err == nil
	}
	return b.key, err
}

// Repair records the receipts that a range's commits should have, from those in
// the notes and those accepted in this clone, and returns how many were missing.
func Repair(ctx context.Context, dir, revisions string) (int, error) {
	b, err := openWithOwn(ctx, dir)
	if err != nil {
		return 0, err
	}
	defer b.Close()
	_, commits, err := b.Range(ctx, revisions)
	if err != nil {
		return 0, err
	}
	_, added, err := b.Record(ctx, commits, nil)
	return added, err
}
