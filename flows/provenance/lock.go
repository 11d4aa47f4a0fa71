package provenance

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/repo"
	"git-dst/gitstate/lockwait"
	"git-dst/gitstate/project"
)

// lockExchange makes a project's pushes and fetches take turns. They move the
// same refs, and the one that follows 'git push' may still be at work.
func lockExchange(ctx context.Context, dir string) (unlock func(), _ error) {
	r, err := repo.Open(ctx, dir)
	if errors.Is(err, project.ErrNotFound) { // a bare repository has no state
		return func() {}, nil
	} else if err != nil {
		return nil, err
	}
	defer r.Close()
	lock := flock.New(r.ExchangeLock())
	_ = lockwait.Poll(ctx, lock, 20*time.Millisecond) // with no state to write to, Git's own locks must do
	return func() { _ = lock.Unlock() }, context.Cause(ctx)
}
