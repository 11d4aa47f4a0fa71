package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// ID names the project's state.
func (r *Repo) ID() string { return filepath.Base(r.Dir) }

// keepWitness links a state directory to its repository, where they are on one file system.
func keepWitness(stateDir, commonDir string) {
	witness, stable := witnessFile(stateDir), project.StableFile(commonDir)
	if !sameFile(witness, stable) {
		_ = os.Remove(witness)
		_ = os.Link(stable, witness) // without it, Gone looks only near the old place
	}
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// Gone returns a repo for the state of each repository that no longer exists. Such a repo
// has no work tree: its Project says only where that was. It must be closed.
func Gone() []*Repo {
	suspects := unclaimed()
	if CloseAll(suspects); len(suspects) == 0 {
		return nil
	}
	// State that is just being made has no repository that names it yet.
	if unlock, err := lockStates(); err == nil {
		defer unlock()
	}
	return unclaimed()
}

func unclaimed() (repos []*Repo) {
	entries, _ := os.ReadDir(StateDir()) // no directory, no state
	var states []string
	for _, entry := range entries {
		if validID(entry.Name()) {
			states = append(states, stateOf(entry.Name()))
		}
	}
	for _, dir := range states {
		data, err := os.ReadFile(homeFile(dir))
		home, id := string(data), filepath.Base(dir)
		if err != nil || home == "" || project.MayHaveID(home, id) || witnessed(dir, home, states) || movedNearby(home, id) {
			continue
		}
		p := &project.Project{Root: rootOf(home), GitDir: home, CommonDir: home, ID: id, Format: clone.FormatAt(cloneDir(dir))}
		c := clone.Open(cloneDir(dir), p.Format)
		repos = append(repos, &Repo{Project: p, Dir: dir, Clone: c, Ledger: c.Ledger})
	}
	return repos
}

func rootOf(commonDir string) string {
	if filepath.Base(commonDir) == ".git" {
		return filepath.Dir(commonDir)
	}
	return commonDir
}

// witnessed reports whether the repository of a state directory still exists, away from home.
func witnessed(stateDir, home string, allStates []string) bool {
	witness := witnessFile(stateDir)
	info, err := os.Stat(witness)
	if err != nil || sameFile(witness, project.StableFile(home)) { // then it has stayed, and taken other state
		return false
	}
	names := links(info)
	for _, dir := range allStates {
		if sameFile(witness, witnessFile(dir)) {
			names--
		}
	}
	return names > 0
}

// movedNearby reports whether a repository was renamed within its directory.
func movedNearby(home, id string) bool {
	parent := filepath.Dir(rootOf(home))
	entries, _ := os.ReadDir(parent) // it may be gone too
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		gitDir := filepath.Join(parent, entry.Name(), ".git")
		_, err := os.Stat(filepath.Join(gitDir, "config"))
		return err == nil && project.MayHaveID(gitDir, id)
	})
}

// Replaced returns those of gone whose place this repository seems to have taken:
// it is at the same path, was cloned from the same URL, or has a commit that they worked from.
func (r *Repo) Replaced(ctx context.Context, gone []*Repo) []*Repo {
	if len(gone) == 0 {
		return nil
	}
	origin := r.Project.Origin(ctx)
	trees, _ := r.Project.RecentTrees(ctx) // the other signs remain
	return slices.DeleteFunc(slices.Clone(gone), func(old *Repo) bool {
		theirs, _ := os.ReadFile(originFile(old.Dir))
		akin := old.Project.CommonDir == r.Project.CommonDir || origin != "" && origin == string(theirs) ||
			slices.ContainsFunc(old.Clone.Imported(), func(tree object.ID) bool { return slices.Contains(trees, tree) })
		return !akin || old.Project.Format != r.Project.Format
	})
}

// Adopt makes the state of a repository that is gone this one's. Any that it had becomes one of Gone.
func (r *Repo) Adopt(ctx context.Context, id string) error {
	return withGone(id, func(old *Repo) error {
		if old.Project.Format != r.Project.Format {
			return fault.Conflict.Errorf("%s is of a %s repository, and this one uses %s; nothing was changed", id, old.Project.Format, r.Project.Format).
				Next(next.Do("run this in a clone of that project"))
		}
		// Cut short after this, the state is still gone, and is offered at this path.
		if err := old.settleAt(ctx, r.Project); err != nil {
			return err
		}
		if err := r.Project.SetID(ctx, id); err != nil {
			return err
		}
		r.Close()
		r.bind(ctx)
		return nil
	})
}

// Discard calls remove with the directory of some state, unless its repository exists after all.
func Discard(id string, remove func(dir string) error) error {
	return withGone(id, func(old *Repo) error {
		// What says that it is gone goes last, so that a removal that was cut short can be repeated.
		entries, err := os.ReadDir(old.Dir)
		for _, entry := range entries {
			if file := old.path(entry.Name()); file != homeFile(old.Dir) {
				err = errors.Join(err, remove(file))
			}
		}
		if err != nil {
			return err
		}
		return remove(old.Dir)
	})
}

// withGone calls use with the state of a repository that is gone, while no one else can take it.
func withGone(id string, use func(*Repo) error) error {
	unlock, err := lockStates()
	if err != nil {
		return err
	}
	defer unlock()
	gone := unclaimed()
	defer CloseAll(gone)
	old, err := Among(gone, id)
	if err != nil {
		return err
	}
	return use(old)
}

// Among returns the one of gone that has an ID.
func Among(gone []*Repo, id string) (*Repo, error) {
	if i := slices.IndexFunc(gone, func(old *Repo) bool { return old.ID() == id }); i >= 0 {
		return gone[i], nil
	}
	return nil, fault.NotFound.Errorf("%q is not the state of a checkout that is gone; one that exists, or was only moved, keeps its own", id).
		Next(next.GC.On().With(next.Gone, next.DryRun).Saying("to list them"))
}

// CloseAll closes repos.
func CloseAll(repos []*Repo) {
	for _, r := range repos {
		r.Close()
	}
}
