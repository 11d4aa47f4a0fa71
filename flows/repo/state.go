package repo

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/lockwait"
	"git-dst/gitstate/project"
)

// bind finds the project's state, or chooses a place for it.
func (r *Repo) bind(ctx context.Context) {
	id := r.Project.ID
	if !validID(id) || r.isCopy(ctx) {
		id = strings.ToLower(rand.Text()[:idLength])
	}
	r.Dir = stateOf(id)
	r.Clone = clone.Open(cloneDir(r.Dir), r.Project.Format)
	r.Ledger = r.Clone.Ledger
	if id == r.Project.ID {
		keepWitness(r.Dir, r.Project.CommonDir)
	}
}

const idLength = 16

// validID reports whether id, from a project's Git config, can name a state directory.
func validID(id string) bool {
	return len(id) == idLength && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// isCopy reports whether the project's ID came with a copy of another
// repository that still uses it. One that was moved keeps its state.
func (r *Repo) isCopy(ctx context.Context) bool {
	file := homeFile(stateOf(r.Project.ID))
	home, err := os.ReadFile(file)
	if err != nil || string(home) == r.Project.CommonDir {
		return false
	}
	there, _ := os.Stat(string(home))
	here, _ := os.Stat(r.Project.CommonDir)
	if there != nil && !os.SameFile(here, there) && project.IDAt(ctx, string(home)) == r.Project.ID {
		return true
	}
	_ = os.WriteFile(file, []byte(r.Project.CommonDir), 0o600) // if this fails, the next command looks again
	return false
}

// Exists reports whether the project has state.
func (r *Repo) Exists() bool {
	_, err := os.Stat(r.Clone.Dir)
	return !errors.Is(err, fs.ErrNotExist) && r.ID() == r.Project.ID
}

// Create makes the project's state, unless it exists.
func (r *Repo) Create(ctx context.Context) error {
	if r.Exists() {
		return nil
	}
	if err := r.create(ctx); err != nil {
		return fault.Setup.Errorf("create this project's state: %w", err).Next(next.Do("make that writable, or set XDG_STATE_HOME"))
	}
	return nil
}

// lockStates holds off others who would make, take or remove a project's state.
func lockStates() (unlock func(), err error) {
	if err := os.MkdirAll(StateDir(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(statesLock())
	return func() { _ = lock.Unlock() }, lockwait.Lock(lock)
}

// settleAt records that the state belongs to p.
func (r *Repo) settleAt(ctx context.Context, p *project.Project) error {
	keepWitness(r.Dir, p.CommonDir)
	return errors.Join(os.WriteFile(homeFile(r.Dir), []byte(p.CommonDir), 0o600), os.WriteFile(originFile(r.Dir), []byte(p.Origin(ctx)), 0o600))
}

func (r *Repo) create(ctx context.Context) error {
	unlock, err := lockStates()
	if err != nil {
		return err
	}
	defer unlock()
	if id := project.IDAt(ctx, r.Project.CommonDir); id != r.Project.ID { // another process was quicker
		r.Project.ID = id
		r.bind(ctx)
	}
	if err := os.MkdirAll(r.Dir, 0o700); err != nil {
		return err
	}
	if err := errors.Join(r.settleAt(ctx, r.Project), r.Clone.Create()); err != nil {
		return err
	}
	if id := r.ID(); id != r.Project.ID {
		return r.Project.SetID(ctx, id)
	}
	return nil
}
