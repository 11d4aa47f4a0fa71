package provenance

import (
	"context"
	"errors"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/git"
	"git-dst/gitstate/notes"
)

// Exchange is what a fetch or a push did, in lines of notes.
type Exchange struct {
	Remote   string `json:"remote"`
	Received int    `json:"received"`
	Sent     int    `json:"sent"`
	Held     int    `json:"held"` // not sent, since they are of commits that have yet to be pushed
}

// Fetch merges a remote's notes into the repository's own.
func Fetch(ctx context.Context, dir, remote string) (*Exchange, error) {
	unlock, err := lockExchange(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	b := Blank(dir)
	defer b.Close()
	from, more, err := b.fetch(ctx, remote)
	if err != nil {
		return nil, err
	}
	return &Exchange{Remote: from.String(), Received: more.Len()}, notes.Append(ctx, b.Git, more)
}

// Import takes from a stranger's notes only the receipts that match a range's
// content, and notes them on the commits that they match.
func Import(ctx context.Context, dir, remote, revisions string) (*Exchange, error) {
	b, err := Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	_, commits, err := b.Range(ctx, revisions)
	if err != nil {
		return nil, err
	}
	from, err := b.Borrow(ctx, remote)
	if err != nil {
		return nil, err
	}
	_, received, err := b.Record(ctx, commits, nil)
	return &Exchange{Remote: from, Received: received}, err
}

// Borrow makes a stranger's notes known, less their waivers, and stores none.
// It returns the remote's name.
func (b *Book) Borrow(ctx context.Context, remote string) (string, error) {
	from, theirs, err := b.fetch(ctx, remote)
	for target, lines := range theirs {
		theirs[target] = slices.DeleteFunc(lines, func(line string) bool {
			e := b.learn(line)
			return e.Err == nil && e.Waiver != nil
		})
	}
	b.include(theirs)
	return from.String(), err
}

func (b *Book) remote(ctx context.Context, name string) (notes.Remote, error) {
	remote, err := notes.FindRemote(ctx, b.Git, name)
	if err == nil && !remote.Exists() {
		err = fault.NotFound.Errorf("this repository has no remote").Next(next.Do("name one, or a URL"), next.Do("run 'git remote add'"))
	}
	return remote, err
}

// fetch returns the lines that a remote has and the repository has not.
func (b *Book) fetch(ctx context.Context, name string) (remote notes.Remote, _ notes.Set, _ error) {
	tip, err := b.tip(ctx)
	if err == nil {
		remote, err = b.remote(ctx, name)
	}
	if err != nil {
		return remote, nil, err
	}
	offer, err := remote.Fetch(ctx)
	if err != nil {
		return remote, nil, remoteFault(remote, err)
	}
	more, err := notes.Beyond(ctx, b.Git, offer.Notes, tip)
	return remote, more, err
}

func remoteFault(remote notes.Remote, err error) error {
	if errors.Is(err, notes.ErrRejected) {
		return fault.Conflict.Errorf("%w; the receipts are safe here", err).
			Next(next.Do("check that you may push to refs/notes/ on "+remote.String()), next.Push.On().Then())
	} else if _, ok := errors.AsType[*git.Error](err); ok {
		return fault.Setup.Errorf("exchange receipts with %s: %w", remote, err).Next(next.Do("run 'git remote -v' to check its address, then try again"))
	}
	return err
}
