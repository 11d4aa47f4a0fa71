package environment

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/repo"
	"git-dst/flows/repo/lockfile"
	"git-dst/isolate/workspace"
)

const (
	ownerLock = "lock"
)

// makeScratch gives the environment a directory that Sweep removes if this process dies.
func (e *Environment) makeScratch() (err error) {
	if err := os.MkdirAll(e.repo.ScratchDir(), 0o700); err != nil {
		return err
	}
	if e.scratch, err = os.MkdirTemp(e.repo.ScratchDir(), ""); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(e.scratch, ownerLock))
	e.released = append(e.released, func() {
		_ = workspace.RemoveAll(e.scratch) // what is left is swept later
		_ = lock.Unlock()
	})
	return lock.Lock()
}

// Sweep removes the scratch directories of processes that died.
func Sweep(r *repo.Repo) (err error) {
	entries, _ := os.ReadDir(r.ScratchDir()) // no directory, nothing to sweep
	for _, entry := range entries {
		dir := filepath.Join(r.ScratchDir(), entry.Name())
		// The age spares one whose owner has yet to lock it.
		if info, statErr := entry.Info(); statErr == nil && time.Since(info.ModTime()) > time.Minute && !lockfile.Held(filepath.Join(dir, ownerLock)) {
			err = errors.Join(err, workspace.RemoveAll(dir))
		}
	}
	return err
}
