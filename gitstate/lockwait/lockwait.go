// Package lockwait takes file locks, and tells the trace when it has to wait for one.
package lockwait

import (
	"context"
	"log/slog"
	"time"

	"github.com/gofrs/flock"
)

// Lock is lock.Lock.
func Lock(lock *flock.Flock) error { return take(lock.Path(), lock.TryLock, lock.Lock) }

// RLock is lock.RLock.
func RLock(lock *flock.Flock) error { return take(lock.Path(), lock.TryRLock, lock.RLock) }

// Poll tries for lock at intervals, until it has it or ctx ends.
func Poll(ctx context.Context, lock *flock.Flock, interval time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return take(lock.Path(), lock.TryLock, func() error {
		_, err := lock.TryLockContext(ctx, interval)
		return err
	})
}

// take logs before it waits, since the wait that matters most is one that never ends.
func take(file string, try func() (bool, error), wait func() error) error {
	if !slog.Default().Enabled(context.Background(), slog.LevelDebug) {
		return wait()
	}
	if taken, err := try(); taken || err != nil {
		return err
	}
	slog.Debug("lock wait", "file", file)
	began := time.Now()
	err := wait()
	slog.Debug("lock wait over", "file", file, "took", time.Since(began), "ok", err == nil)
	return err
}
