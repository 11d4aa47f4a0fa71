package baseline

import (
	"context"
	"path"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
)

// included lists the uncommitted files that belong in the baseline. Only a file
// that the user named exactly may be an ignored or withheld one.
func included(ctx context.Context, r *repo.Repo, s *settings.Settings, t *task.Task, of []*task.Deliverable, tree object.ID) ([]string, error) {
	named, finder := t.GrantsFor(of...).Include, object.NewFinder(r.Clone.Objects, tree)
	wanted := scope.Scope(slices.Clone(named))
	if s.Dirty {
		wanted = append(wanted, scope.Everything)
	}
	for _, d := range t.Ordered(of...) {
		wanted = append(wanted, d.Plan.Include...)
		if d.DoneByHand() {
			wanted = append(wanted, d.Plan.Writable()...)
		}
	}
	files, err := Uncommitted(ctx, r, s, wanted)
	for _, file := range named {
		if inSubmodule(finder, file) {
			return nil, fault.BadInput.Errorf("--include %s: it is in a submodule, where a result cannot write", file).
				Next(next.Do("commit it there"), next.Do("delegate from inside the submodule"))
		}
		if r.Site().IsFile(file) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), err
}

func inSubmodule(tree *object.Finder, file string) bool {
	for dir := range object.Parents(file) {
		if e, _ := tree.Find(dir); e.Mode == object.Submodule { // an unreadable tree fails the snapshot
			return true
		}
	}
	return false
}

// checkIncluded fails if nothing came of a directory that the user named.
func checkIncluded(r *repo.Repo, head, baseline object.ID, named []string) error {
	before, after := object.NewFinder(r.Clone.Objects, head), object.NewFinder(r.Clone.Objects, baseline)
	for _, entry := range named {
		name := path.Clean(entry)
		was, _ := before.Find(name) // both trees have just been read
		is, _ := after.Find(name)
		if name != scope.Everything && r.Site().Has(name) && !was.Exists() && !is.Exists() {
			return fault.BadInput.Errorf("--include %s: it is empty, or all in it is ignored or withheld", entry).Next(next.Do("name each such file by itself"))
		}
	}
	return nil
}

// Uncommitted lists the user's changed and untracked files in a scope, less those that are withheld.
func Uncommitted(ctx context.Context, r *repo.Repo, s *settings.Settings, in scope.Scope) ([]string, error) {
	if len(in) == 0 {
		return nil, nil
	}
	files, err := r.Project.Uncommitted(ctx, in.Roots())
	return slices.DeleteFunc(files, func(file string) bool { return !in.Covers(file) || s.Withheld(file) != "" }), err
}
