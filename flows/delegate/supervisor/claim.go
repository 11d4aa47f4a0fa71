package supervisor

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"git-dst/flows/repo"
	"git-dst/flows/repo/lockfile"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// lockFile exists for each deliverable that has a supervisor. One that is not locked was
// left by a supervisor that died. The locks are taken and given up only under the
// ledger's, so whoever holds that sees states and locks that agree.
func lockFile(r *repo.Repo, id task.ID, name string) string {
	return filepath.Join(r.SupervisorsDir(), string(id)+"+"+name)
}

// Supervised reports whether a process is in charge of a deliverable.
func Supervised(r *repo.Repo, id task.ID, name string) bool {
	return lockfile.Held(lockFile(r, id, name))
}

// AnySupervised reports whether any work in the project has a supervisor, alive or not yet recovered.
func AnySupervised(r *repo.Repo) bool {
	entries, _ := os.ReadDir(r.SupervisorsDir())
	return len(entries) > 0
}

// abandoned returns, by task, the lock files that dead supervisors left.
func abandoned(r *repo.Repo) map[task.ID][]string {
	files := map[task.ID][]string{}
	entries, _ := os.ReadDir(r.SupervisorsDir()) // no directory, no supervisors
	for _, entry := range entries {
		if file := filepath.Join(r.SupervisorsDir(), entry.Name()); !lockfile.Held(file) {
			id, _, _ := strings.Cut(entry.Name(), "+")
			files[task.ID(id)] = append(files[task.ID(id)], file)
		}
	}
	return files
}

// withTaskLocked calls look with a task, while neither it nor its locks can change hands.
func withTaskLocked(r *repo.Repo, id task.ID, look func(*task.Task) error) (*task.Task, error) {
	unlock, err := r.Ledger.Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	t, err := store.Current(r.Ledger, id)
	if err != nil {
		return nil, err
	}
	return t, look(t)
}

// claims are the locks that one supervisor holds.
type claims struct {
	repo  *repo.Repo
	id    task.ID
	locks sync.Map // of *flock.Flock, by the deliverable's name
}

func (c *claims) has(name string) bool {
	_, ours := c.locks.Load(name)
	return ours
}

// take claims a deliverable, unless it has a supervisor.
func (c *claims) take(name string) error {
	if c.has(name) || Supervised(c.repo, c.id, name) {
		return nil
	}
	if err := os.MkdirAll(c.repo.SupervisorsDir(), 0o700); err != nil {
		return err
	}
	lock := flock.New(lockFile(c.repo, c.id, name))
	if err := lock.Lock(); err != nil { // only an observer can be in the way, for a moment
		return err
	}
	c.locks.Store(name, lock)
	return nil
}

// release gives up every claim but those to keep.
func (c *claims) release(keep func(name string) bool) (err error) {
	for name, held := range c.locks.Range {
		if lock := held.(*flock.Flock); !keep(name.(string)) {
			c.locks.Delete(name)
			err = errors.Join(err, os.Remove(lock.Path()), lock.Unlock())
		}
	}
	return err
}

// abandon unlocks what is still claimed. The files stay, so that the next command recovers the work.
func (c *claims) abandon() {
	for _, lock := range c.locks.Range {
		_ = lock.(*flock.Flock).Unlock()
	}
}

// survey is who is in charge of some deliverables.
type survey struct {
	locks    []string // to wait on; there are some as long as work is under way
	orphaned bool     // some are queued or running, and their supervisor has died
}

// surveyOf must be called from withTaskLocked.
func surveyOf(r *repo.Repo, t *task.Task, some []*task.Deliverable) (found survey) {
	// Each lock that is waited on takes a thread, so one stands for all that are in the same state and not running.
	var watched []task.State
	blocked := t.Lacking()
	for _, d := range some {
		switch {
		case d.State == task.Waiting && blocked[d.Name], slices.Contains(watched, d.State):
		case Supervised(r, t.ID, d.Name):
			if found.locks = append(found.locks, lockFile(r, t.ID, d.Name)); d.State != task.Running {
				watched = append(watched, d.State)
			}
		case d.In(task.Queued, task.Running):
			found.orphaned = true
		}
	}
	return found
}
