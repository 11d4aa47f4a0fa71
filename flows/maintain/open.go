// Package maintain keeps a project's state whole and small: it completes what a
// crash cut short, and removes what is disposable or has expired.
package maintain

import (
	"context"
	"errors"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/gitstate/ledger"
)

// Open is repo.Open, after which it completes any interrupted accept and settles
// the work of any dead supervisor. It tells notify what it did, or could not do,
// and tells a fresh clone of the state that it could take over.
func Open(ctx context.Context, dir string, notify next.Notify) (*repo.Repo, error) {
	r, err := repo.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	if _, err := r.Ledger.Read(); errors.Is(err, ledger.ErrVersion) {
		r.Close()
		return nil, err
	}
	if !r.Exists() {
		for _, offer := range Offers(ctx, r) {
			notify(offer.Text, offer.Actions...)
		}
	}
	// One task's trouble must not lock the user out of the others, so neither failure is returned.
	if err := review.Recover(ctx, r, notify); err != nil {
		notify(err.Error(), fault.ActionsOf(err)...)
	}
	if err := supervisor.Recover(ctx, r, notify); err != nil {
		notify(err.Error(), fault.ActionsOf(err)...)
	}
	return r, nil
}
