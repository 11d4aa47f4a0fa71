// Package land moves trees between the clone and the user's work tree and
// index. The project's own Git does every conversion; writes are journaled, and
// none goes through a link.
package land

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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

// scratchIndex returns the project's Git with an index of its own that holds entries.
func (s Site) scratchIndex(ctx context.Context, entries object.Edits) (repo git.Repo, remove func(), err error) {
	dir, err := os.MkdirTemp(filepath.Dir(s.Clone.Dir), "draft-")
	if err != nil {
		return repo, nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	repo = s.Project.Git().With("GIT_INDEX_FILE="+filepath.Join(dir, "index")).Config(
		"core.splitIndex=false", "core.sparseCheckout=false", "index.sparse=false", "core.fsmonitor=false",
		"core.ignoreStat=false", "core.safecrlf=false", "core.hooksPath="+os.DevNull)
	if err := s.setIndex(ctx, repo, entries); err != nil {
		remove()
		return repo, nil, err
	}
	return repo, remove, nil
}

func (s Site) setIndex(ctx context.Context, repo git.Repo, entries object.Edits) error {
	if len(entries) == 0 {
		return nil
	}
	var removals, additions []string // removals first: a file may take a directory's place
	for name, e := range entries {
		if e.Exists() {
			additions = append(additions, fmt.Sprintf("%s %s\t%s", e.Mode, e.ID, name))
		} else {
			removals = append(removals, fmt.Sprintf("0 %s\t%s", s.Clone.Format.BlobID(nil), name))
		}
	}
	slices.Sort(additions)
	_, err := repo.Feed(ctx, git.Join(append(removals, additions...)), "update-index", "-z", "--index-info")
	return err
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
	edits, seed := object.Edits{}, object.Edits{}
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
	for name, staged := range entries {
		into[name] = staged.Entry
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
