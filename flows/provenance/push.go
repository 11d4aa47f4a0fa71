package provenance

import (
	"context"
	"slices"

	"git-dst/flows/provenance/githooks"
	"git-dst/gitstate/git"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/object"
)

// Push sends a remote the notes on the commits that it has, after merging its own.
func Push(ctx context.Context, dir, remote string) (*Exchange, error) {
	return push(ctx, dir, Leaving{Remote: remote}, true)
}

// PushAfter is Push to where Git has just pushed. Only the remote's own word says which of the commits it took.
// No one reads its report, so it spares the time of counting what is Held.
func PushAfter(ctx context.Context, dir string, l Leaving) (*Exchange, error) {
	return push(ctx, dir, l, false)
}

func push(ctx context.Context, dir string, l Leaving, countHeld bool) (*Exchange, error) {
	unlock, err := lockExchange(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	b, err := openWithOwn(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	to, err := b.destination(ctx, l.Remote, l.Address)
	if err != nil {
		return nil, err
	}
	return b.push(ctx, to.Expecting(l.To), countHeld)
}

// NeedsPush reports whether the repository has a remote, and no hook that sends receipts there.
func NeedsPush(ctx context.Context, dir string) bool {
	if remote, err := notes.FindRemote(ctx, git.User(dir), ""); err != nil || !remote.Exists() {
		return false
	}
	hooks, err := githooks.Status(ctx, dir)
	return err == nil && slices.Contains(hooks.Missing(), githooks.PrePush)
}

// Leaving is a push that Git makes.
type Leaving struct {
	Remote, Address string
	From, To        []object.ID // the commits at which its refs are, and will be
}

// HasNews reports whether a push may bring the remote commits whose receipts it lacks.
// It stays off the network, and reads no note that the remote has.
func HasNews(ctx context.Context, dir string, l Leaving) (bool, error) {
	b := Blank(dir)
	defer b.Close()
	to, err := b.destination(ctx, l.Remote, l.Address)
	if err != nil {
		return false, err
	}
	last, err := to.Recall(ctx)
	if err != nil {
		return false, err
	}
	last.Tips = append(last.Tips, l.From...)
	return b.hasNews(ctx, last, l.To)
}

func (b *Book) destination(ctx context.Context, name, address string) (notes.Remote, error) {
	remote, err := b.remote(ctx, name)
	if err != nil {
		return remote, err
	}
	return remote.PushingTo(ctx, address)
}

func (b *Book) push(ctx context.Context, to notes.Remote, countHeld bool) (*Exchange, error) {
	offer, err := to.Fetch(ctx)
	if err != nil {
		return nil, remoteFault(to, err)
	}
	tip, err := b.tip(ctx)
	if err != nil {
		return nil, err
	}
	more, err := notes.Beyond(ctx, b.Git, offer.Notes, tip)
	if err != nil {
		return nil, err
	}
	unsent, err := notes.Beyond(ctx, b.Git, tip, offer.Notes)
	if err != nil {
		return nil, err
	}
	x := &Exchange{Remote: to.String()}
	if x.Received, err = b.Store(ctx, more); err != nil {
		return nil, err
	}
	theirs := b.stored.Without(unsent)
	outgoing, err := b.outgoing(ctx, theirs, offer.Tips)
	if err != nil {
		return nil, err
	}
	if countHeld {
		if x.Held, err = b.held(ctx, b.absent(theirs, outgoing), offer.Tips); err != nil {
			return nil, err
		}
	}
	if x.Sent = outgoing.Len(); x.Sent == 0 {
		b.notePushed(theirs)
		return x, nil
	}
	if err := to.Send(ctx, outgoing); err != nil {
		return nil, remoteFault(to, err)
	}
	b.notePushed(theirs, outgoing)
	// Under a refspec such as +refs/notes/*:refs/notes/*, Git has just replaced our notes with those sent.
	return x, notes.Append(ctx, b.Git, b.stored.Without(outgoing).Without(theirs))
}
