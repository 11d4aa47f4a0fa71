// Package repo brings together a work tree and its private state. Every flow starts from one.
package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/land"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/project"
	"git-dst/gitstate/view"
)

// Repo is a work tree with its project's state.
type Repo struct {
	Project *project.Project
	Dir     string // the project's state directory, which may not exist yet
	Clone   *clone.Clone
	Ledger  *ledger.Ledger

	latest reading
}

// Open returns the repo of the work tree that contains dir. It creates nothing:
// until Create, a new project's ledger reads as empty.
func Open(ctx context.Context, dir string) (*Repo, error) {
	p, err := project.Find(ctx, dir)
	if errors.Is(err, project.ErrNotFound) {
		return nil, fault.BadInput.Errorf("%w", err).Next(next.Do("run this in a repository, or name one with --path"))
	} else if err != nil {
		return nil, fault.Setup.Wrap(err)
	}
	r := &Repo{Project: p}
	r.bind(ctx)
	return r, nil
}

// Close releases the repo.
func (r *Repo) Close() { _ = r.Clone.Close() }

// Site is the work tree as a place to land results.
func (r *Repo) Site() land.Site {
	return land.Site{Project: r.Project, Clone: r.Clone, Dir: r.landingDir()}
}

// Views is the project's cache of checkouts.
func (r *Repo) Views() view.Cache {
	return view.Cache{Dir: r.viewsDir(), Clone: r.Clone, Project: r.Project}
}

// CheckIdle fails while Git is stopped in the middle of a merge, rebase or the like.
func (r *Repo) CheckIdle() error {
	if op := r.Project.Busy(); op != "" {
		return fault.Conflict.Errorf("a 'git %s' is in progress; nothing was changed", op).
			Next(next.Do(fmt.Sprintf("run 'git %s --continue' or 'git %[1]s --abort' first", op)))
	}
	return nil
}

// CheckOwns fails if t belongs to another of the project's work trees.
func (r *Repo) CheckOwns(t *task.Task) error {
	switch t.Worktree {
	case r.Project.Worktree():
		return nil
	case "":
		return fault.Conflict.Errorf("%s belongs to the main work tree", t.ID).Next(next.Do("run this there"))
	}
	if _, err := os.Stat(filepath.Join(r.Project.CommonDir, "worktrees", t.Worktree)); err != nil {
		return nil //nolint:nilerr // its work tree is gone, so any other may take it on
	}
	return fault.Conflict.Errorf("%s belongs to the work tree %q", t.ID, t.Worktree).
		Next(next.Do("run this there; 'git worktree list' shows where it is"))
}

// CheckStored fails if the result of a, an attempt at d, has expired or was removed.
func (r *Repo) CheckStored(t *task.Task, d *task.Deliverable, a *task.Attempt) error {
	kept, err := r.Ledger.ReadRef(task.ResultRefs + task.Path(t.ID, d.Name, a.N))
	if err == nil && kept == "" {
		return fault.NotFound.Errorf("the result of %s has expired or was removed", t.Ref(d)).
			Next(next.Show.On(t.Ref(d)).Saying("for what is recorded of it"))
	}
	return err
}
