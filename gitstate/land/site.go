// Package land moves trees between the clone and the user's work tree and
// index. The project's own Git does every conversion; writes are journaled, and
// none goes through a link.
package land

import (
	"context"
	"os"
	"path/filepath"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// Site is one work tree, with the clone that serves it.
type Site struct {
	Project *project.Project
	Clone   *clone.Clone
	Dir     string // private to this work tree: its lock and journal
}

// Source returns the project as something to import from.
func (s Site) Source() clone.Source {
	return clone.Source{Repo: s.Project.Git(), ObjectDir: filepath.Join(s.Project.CommonDir, "objects")}
}

// Snapshot returns onto with the files at paths as 'git add' would take them from the work tree.
func (s Site) Snapshot(ctx context.Context, onto object.ID, paths []string) (object.ID, error) {
	if len(paths) == 0 {
		return onto, nil
	}
	index, err := s.Project.Index(ctx, paths)
	if err != nil {
		return "", err
	}
	seed, err := s.absentAttributes(onto, paths)
	if err != nil {
		return "", err
	}
	edits := object.Edits{}
	var present []string
	for _, name := range paths {
		staged := index[name]
		switch info := s.lstat(name); {
		case info != nil && !info.IsDir():
			present = append(present, name)
			if staged.Exists() {
				seed[name] = staged.Entry // Git consults the old entry about line endings and modes
			}
		case !staged.Sparse && staged.Mode != object.Submodule:
			edits[name] = object.Entry{}
		}
	}
	if err := s.hashFiles(ctx, present, seed, edits); err != nil {
		return "", err
	}
	return object.EditFiles(s.Clone.Objects, onto, edits)
}

func (s Site) hashFiles(ctx context.Context, paths []string, seed, into object.Edits) error {
	if len(paths) == 0 {
		return nil
	}
	repo, remove, err := s.scratchIndex(ctx, seed)
	if err != nil {
		return err
	}
	defer remove()
	if _, err := s.writingToClone(repo).Feed(ctx, git.Join(paths), "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	entries, err := project.ReadIndex(ctx, repo, nil)
	for _, name := range paths {
		into[name] = entries[name].Entry
	}
	return err
}

func (s Site) writingToClone(repo git.Repo) git.Repo {
	return repo.With("GIT_OBJECT_DIRECTORY=" + s.Clone.ObjectDir()).Config("core.fsync=loose-object")
}

// lstat returns what is at name in the work tree, or nil if nothing is, or if only a link leads there.
func (s Site) lstat(name string) os.FileInfo {
	for dir := range object.Parents(name) {
		if info, err := os.Lstat(filepath.Join(s.Project.Root, dir)); err != nil || !info.IsDir() {
			return nil
		}
	}
	info, _ := os.Lstat(filepath.Join(s.Project.Root, name))
	return info
}

// IsFile reports whether the work tree has a file or link at name, with no link on the way there.
func (s Site) IsFile(name string) bool {
	info := s.lstat(name)
	return info != nil && !info.IsDir()
}

// Has reports whether the work tree has anything at name, with no link on the way there.
func (s Site) Has(name string) bool { return s.lstat(name) != nil }
