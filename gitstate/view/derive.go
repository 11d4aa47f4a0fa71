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

// derive works out the view's tree from the full one, and lists all that it holds.
func (c Cache) derive(ctx context.Context, full object.ID, policy Policy) (record, []object.Listed, error) {
	r := record{Shape: Shape{Full: full}}
	var shown []object.Listed
	edits := object.Edits{}
	var visit func(prefix string, tree object.ID) error
	visit = func(prefix string, tree object.ID) error {
		list, err := object.List(ctx, c.Clone.Git(), tree)
		if err != nil {
			return err
		}
		shown = slices.Grow(shown, len(list))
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
				shown = append(shown, object.Listed{Path: path, Entry: edits[path]})
				if err := visit(path+"/", content); err != nil {
					return err
				}
			case e.Mode != object.Directory && policy.Hide(path, e.ID):
				r.Withheld = append(r.Withheld, path)
				edits[path] = object.Entry{}
			default:
				shown = append(shown, object.Listed{Path: path, Entry: e.Entry})
			}
		}
		return nil
	}
	err := visit("", full)
	if err == nil {
		r.Tree, err = object.Edit(c.Clone.Objects, full, edits)
	}
	if err == nil {
		shown, err = c.relist(shown, r.Tree, edits)
	}
	return r, shown, err
}

// relist gives the directories above edits their entries in tree, and drops those that became empty.
func (c Cache) relist(list []object.Listed, tree object.ID, edits object.Edits) (_ []object.Listed, err error) {
	edited, after := map[string]bool{}, object.NewFinder(c.Clone.Objects, tree)
	for path := range edits {
		for dir := range object.Parents(path) {
			edited[dir] = true
		}
	}
	for i, e := range list {
		if e.Mode == object.Directory && edited[e.Path] {
			if list[i].Entry, err = after.Find(e.Path); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(list, func(e object.Listed) bool { return !e.Exists() }), nil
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
