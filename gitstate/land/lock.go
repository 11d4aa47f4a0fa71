package land

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"git-dst/gitstate/lockwait"
)

// Lock makes landings in this work tree take turns. Without wait it returns nil if one is under way.
func (s Site) Lock(wait bool) (unlock func(), err error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.Dir, "lock"))
	if held, err := take(lock, wait); err != nil || !held {
		return nil, err
	}
	if ended, err := s.commitEnded(wait); err != nil || !ended {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() { _ = lock.Unlock() }, nil
}

func take(lock *flock.Flock, wait bool) (held bool, err error) {
	if wait {
		return true, lockwait.Lock(lock)
	}
	return lock.TryLock()
}
