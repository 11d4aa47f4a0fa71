package view

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// derive works out the view's tree from the full one.
func (c Cache) derive(ctx context.Context, full object.ID, policy Policy, others []record) (record, error) {
	r, edits := record{Shape: Shape{Full: full}, Policy: policy.Key}, object.Edits{}
	var visit func(prefix string, list []object.Listed) error
	visit = func(prefix string, list []object.Listed) error {
		for _, e := range list {
			switch path := prefix + e.Path; {
			case e.Mode == object.Submodule:
				r.Submodules = append(r.Submodules, path)
				content, err := c.importSubmodule(ctx, path, e.ID)
				if err != nil {
					return err
				}
				if content == "" {
					r.Lacking = append(r.Lacking, filepath.Join(c.Project.Root, path, ".git"))
					edits[path] = object.Entry{}
					continue
				}
				edits[path] = object.Entry{Mode: object.Directory, ID: content}
				inner, err := object.List(ctx, c.Clone.Git(), content)
				if err != nil {
					return err
				}
				if err := visit(path+"/", inner); err != nil {
					return err
				}
			case e.Leaf().Exists() && policy.Hide(path, e.ID):
				r.Withheld = append(r.Withheld, path)
				edits[path] = object.Entry{}
			}
		}
		return nil
	}
	list, err := c.undecided(ctx, r, others)
	if err == nil {
		err = visit("", list)
	}
	if err == nil {
		r.Tree, err = object.Edit(c.Clone.Objects, full, edits)
	}
	return r, err
}

// undecided lists r's full tree, less the files that another view shows under the same policy.
func (c Cache) undecided(ctx context.Context, r record, others []record) ([]object.Listed, error) {
	i := slices.IndexFunc(others, func(other record) bool { return other.Policy == r.Policy })
	if i < 0 {
		return object.List(ctx, c.Clone.Git(), r.Full)
	}
	changes, err := object.Diff(c.Clone.Objects, others[i].Full, r.Full)
	if err != nil { // its full tree has been pruned
		return c.undecided(ctx, r, others[i+1:])
	}
	paths := slices.Concat(object.Paths(changes), others[i].Withheld, others[i].Submodules)
	slices.Sort(paths)
	var list []object.Listed
	tree := object.NewFinder(c.Clone.Objects, r.Full)
	for _, path := range slices.Compact(paths) {
		e, err := tree.Find(path)
		if err != nil {
			return nil, err
		}
		list = append(list, object.Listed{Path: path, Entry: e})
	}
	return list, nil
}

// importSubmodule returns the tree of a submodule's recorded commit, or failing
// that of the one checked out, or nothing if it is not checked out.
func (c Cache) importSubmodule(ctx context.Context, path string, commit object.ID) (object.ID, error) {
	dir := filepath.Join(c.Project.Root, path)
	if resolved, _ := filepath.EvalSymlinks(dir); resolved != dir || !exists(filepath.Join(dir, ".git")) {
		return "", nil
	}
	repo := git.User(dir).With("GIT_DIR=.git")
	for _, revision := range []string{string(commit), "HEAD"} {
		tree, err := repo.Line(ctx, "rev-parse", "--verify", "-q", revision+"^{tree}")
		if err != nil || len(tree) != len(commit) {
			continue
		}
		objects, err := repo.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
		if err != nil {
			return "", err
		}
		return object.ID(tree), c.Clone.Import(ctx, clone.Source{Repo: repo, ObjectDir: objects}, object.ID(tree))
	}
	return "", ctx.Err()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
