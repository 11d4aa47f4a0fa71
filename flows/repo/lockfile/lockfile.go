// Package lockfile observes files that other processes keep locked for as long
// as they live. Unlike a process ID, such a lock cannot outlast its owner.
// Observers take shared locks, so that they do not see one another.
package lockfile

import (
	"context"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"git-dst/gitstate/lockwait"
)

func observer(file string) *flock.Flock { return flock.New(file, flock.SetFlag(os.O_RDONLY)) }

// Held reports whether file exists and its owner lives.
func Held(file string) bool {
	lock := observer(file)
	defer func() { _ = lock.Unlock() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// watches has a channel for each file being waited for. A blocked lock cannot
// be cancelled and takes a thread, so all who wait for a file share one.
var watches sync.Map

// Released returns a channel that is closed once file is not held.
func Released(file string) <-chan struct{} {
	entry, watched := watches.LoadOrStore(file, make(chan struct{}))
	released := entry.(chan struct{})
	if !watched {
		go func() {
			lock := observer(file)
			_ = lockwait.RLock(lock) // it fails if the file is gone, which is a release too
			_ = lock.Unlock()
			watches.Delete(file)
			close(released)
		}()
	}
	return released
}

// AnyReleased returns a context that ends with ctx, or once one of files is not held.
func AnyReleased(ctx context.Context, files ...string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	for _, file := range files {
		go func() {
			select {
			case <-Released(file):
				cancel()
			case <-ctx.Done():
			}
		}()
	}
	return ctx, cancel
}
