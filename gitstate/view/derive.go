package view

import (
	"context"
	"os"
	"path/filepath"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// derive works out the view's tree from the full one.
func (c Cache) derive(ctx context.Context, full object.ID, policy Policy) (record, error) {
	r := record{Shape: Shape{Full: full}}
	edits := object.Edits{}
	var visit func(prefix string, tree object.ID) error
	visit = func(prefix string, tree object.ID) error {
		list, err := object.List(ctx, c.Clone.Git(), tree)
		if err != nil {
			return err
		}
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
				if err := visit(path+"/", content); err != nil {
					return err
				}
			case e.Mode != object.Directory && policy.Hide(path, e.ID):
				r.Withheld = append(r.Withheld, path)
				edits[path] = object.Entry{}
			}
		}
		return nil
	}
	err := visit("", full)
	if err == nil {
		r.Tree, err = object.Edit(c.Clone.Objects, full, edits)
	}
	return r, err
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
