package repo

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"git-dst/flows/fault"
	"git-dst/flows/settings"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/project"
)

// homeFile names the repository that a state directory belongs to.
const homeFile = "home"

// bind finds the project's state, or chooses a place for it.
func (d *Desk) bind(ctx context.Context) {
	id := d.Project.ID
	if !validID(id) || d.isCopy(ctx) {
		id = strings.ToLower(rand.Text()[:idLength])
	}
	d.Dir = filepath.Join(settings.StateDir(), id)
	d.Clone = clone.Open(cloneDir(d.Dir), d.Project.Format)
	d.Ledger = d.Clone.Ledger
	if id == d.Project.ID {
		keepWitness(d.Dir, d.Project.CommonDir)
	}
}

const idLength = 16

// validID reports whether id, from a project's Git config, can name a state directory.
func validID(id string) bool {
	return len(id) == idLength && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// cloneDir is the clone in a state directory.
func cloneDir(stateDir string) string { return filepath.Join(stateDir, "clone.git") }

// isCopy reports whether the project's ID came with a copy of another
// repository that still uses it. One that was moved keeps its state.
func (d *Desk) isCopy(ctx context.Context) bool {
	file := filepath.Join(settings.StateDir(), d.Project.ID, homeFile)
	home, err := os.ReadFile(file)
	if err != nil || string(home) == d.Project.CommonDir {
		return false
	}
	there, _ := os.Stat(string(home))
	here, _ := os.Stat(d.Project.CommonDir)
	if there != nil && !os.SameFile(here, there) && project.IDAt(ctx, string(home)) == d.Project.ID {
		return true
	}
	_ = os.WriteFile(file, []byte(d.Project.CommonDir), 0o600) // if this fails, the next command looks again
	return false
}

// Exists reports whether the project has state.
func (d *Desk) Exists() bool {
	_, err := os.Stat(d.Clone.Dir)
	return !errors.Is(err, fs.ErrNotExist) && d.ID() == d.Project.ID
}

// Create makes the project's state, unless it exists.
func (d *Desk) Create(ctx context.Context) error {
	if d.Exists() {
		return nil
	}
	if err := d.create(ctx); err != nil {
		return fault.Setup.Errorf("create this project's state: %w.\nMake that writable, or set XDG_STATE_HOME", err)
	}
	return nil
}

// lockStates holds off others who would make, take or remove a project's state.
func lockStates() (unlock func(), err error) {
	if err := os.MkdirAll(settings.StateDir(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(settings.StateDir(), "create.lock"))
	return func() { _ = lock.Unlock() }, lock.Lock()
}

// settleAt records that the state belongs to p.
func (d *Desk) settleAt(ctx context.Context, p *project.Project) error {
	keepWitness(d.Dir, p.CommonDir)
	return errors.Join(os.WriteFile(d.Path(homeFile), []byte(p.CommonDir), 0o600), os.WriteFile(d.Path(originFile), []byte(p.Origin(ctx)), 0o600))
}

func (d *Desk) create(ctx context.Context) error {
	unlock, err := lockStates()
	if err != nil {
		return err
	}
	defer unlock()
	if id := project.IDAt(ctx, d.Project.CommonDir); id != d.Project.ID { // another process was quicker
		d.Project.ID = id
		d.bind(ctx)
	}
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return err
	}
	if err := errors.Join(d.settleAt(ctx, d.Project), d.Clone.Create()); err != nil {
		return err
	}
	if id := d.ID(); id != d.Project.ID {
		return d.Project.SetID(ctx, id)
	}
	return nil
}
