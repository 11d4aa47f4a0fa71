package land

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// mostTries is how often a commit is tried while its hooks go on fixing files and failing.
const mostTries = 5

// commitJournal is what must be put right after a 'git commit', by this process or the next.
type commitJournal struct {
	Parent  project.Head
	Aside   []journalFile     // files of the commit whose other edits are set aside while the hooks run
	Foreign []string          // other files with uncommitted work, which a hook must not add
	Pending map[string][]byte // Git's files for the user's next commit
}

// committing returns the site of the commit under way, which has a journal and staged files of its own.
func (s Site) committing() Site {
	s.Dir = filepath.Join(s.Dir, "commit")
	return s
}

func (s Site) indexPath() string { return filepath.Join(s.Dir, "index") }

// withOwnIndex returns the project's Git with the index of the commit under way.
func (s Site) withOwnIndex() git.Repo {
	return s.Project.Git().With("GIT_INDEX_FILE=" + s.indexPath()).Config("core.splitIndex=false")
}

// Commit commits tree, a change to HEAD's tree head, with the user's own hooks, identity and signing. The
// commit has what the hooks make of the change, and no other uncommitted work. The user's index is not
// used, and is left for Finish. The caller holds the lock, and calls ConcludeCommit next, even after an error.
func (s Site) Commit(ctx context.Context, head, tree object.ID, message string) error {
	if err := s.Clone.Export(ctx, s.Project.Git(), head, tree); err != nil {
		return err
	}
	paths, err := s.Clone.Changed(head, tree)
	if err != nil {
		return err
	}
	hooked, err := s.Project.HasHook(ctx, "pre-commit")
	if err != nil {
		return err
	}
	c := s.committing()
	j, err := c.beginCommit(ctx, tree, paths, hooked)
	if err != nil {
		return err
	}
	for try := 1; ; try++ {
		// Git would put tree on whatever HEAD is, and take it for the outcome of any merge under way.
		if now, err := s.Project.Head(ctx); err != nil {
			return err
		} else if now != j.Parent || now.Tree != head || s.Project.Busy() != "" {
			return errors.New("HEAD moved, or a merge began, at that very moment")
		}
		refusal := s.runCommit(ctx, c.withOwnIndex(), message, "--cleanup=whitespace", "--file=-")
		if refusal == nil || !hooked || try == mostTries {
			return refusal
		}
		fixed, err := c.addFixes(ctx, paths)
		if err != nil || fixed == tree {
			return refusal
		}
		tree = fixed
	}
}

// beginCommit makes an index that holds tree and saves the commit's journal. If there is a hook,
// it also leaves the files at paths as they are in tree.
func (s Site) beginCommit(ctx context.Context, tree object.ID, paths []string, hooked bool) (j commitJournal, err error) {
	if err := os.RemoveAll(s.Dir); err != nil { // a crash's, from before its journal was saved
		return j, err
	}
	if err := os.Mkdir(s.Dir, 0o700); err != nil {
		return j, err
	}
	// Starting from a copy of the real index saves Git from hashing every file.
	if err := copyIndex(filepath.Join(s.Project.GitDir, "index"), s.indexPath()); err != nil {
		return j, err
	}
	if _, err := s.withOwnIndex().Run(ctx, "read-tree", "--reset", "-i", string(tree)); err != nil {
		return j, err
	}
	if j.Parent, err = s.Project.Head(ctx); err != nil {
		return j, err
	}
	if hooked {
		out, err := s.withOwnIndex().Run(ctx, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
		if err != nil {
			return j, err
		}
		j.Foreign = slices.DeleteFunc(git.Split(out), func(name string) bool { return slices.Contains(paths, name) })
		if j.Aside, err = s.copyEdits(ctx, tree, paths); err != nil {
			return j, err
		}
	}
	if j.Pending, err = s.readPending(); err != nil {
		return j, err
	}
	if err := save(s.journalPath(), j); err != nil {
		return j, err
	}
	if err := s.hideAutostash(); err != nil {
		return j, err
	}
	outcome, err := s.Write(&Journal{Files: j.Aside})
	if saved := slices.Concat(outcome.Spared, outcome.Kept); err == nil && len(saved) > 0 {
		err = fmt.Errorf("%s was saved at that very moment", saved[0])
	}
	return j, err
}

// runCommit runs 'git commit' with options, and with message as its input.
func (s Site) runCommit(ctx context.Context, repo git.Repo, message string, options ...string) error {
	input, err := s.openMessage(message)
	if err != nil {
		return err
	}
	defer os.Remove(input.Name())
	defer input.Close()
	_, err = repo.Feed(ctx, input, append([]string{"commit", "--quiet"}, options...)...)
	return err
}

// addFixes stages what a hook has made of the files at paths, and returns the index's tree.
func (s Site) addFixes(ctx context.Context, paths []string) (object.ID, error) {
	repo := s.withOwnIndex()
	if _, err := repo.Feed(ctx, git.Join(slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !s.IsFile(name) })),
		"update-index", "--add", "-z", "--stdin"); err != nil {
		return "", err
	}
	tree, err := repo.Line(ctx, "write-tree")
	return object.ID(tree), err
}

// JournalError means that the journal of an unfinished commit cannot be read.
type JournalError struct {
	File  string
	Edits string // the directory in which the user's edits were put aside
	Dir   string // holds both
}

func (e *JournalError) Error() string { return e.File + " is damaged" }

// ConcludeCommit puts right what Commit has disturbed, in this process or in one that crashed.
// It returns the new files in which it kept versions that it could not merge. The caller holds the lock.
func (s Site) ConcludeCommit(ctx context.Context) (kept []string, err error) {
	c := s.committing()
	data, err := os.ReadFile(c.journalPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var j commitJournal
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&j); err != nil {
		return nil, &JournalError{File: c.journalPath(), Edits: c.editsDir(), Dir: c.Dir}
	}
	amendErr := s.dropForeign(ctx, j) // its failure must not keep the user's edits away
	if kept, err = c.restoreEdits(ctx, j.Aside); err != nil {
		return kept, fmt.Errorf("put back your edits, which are safe in %s: %w", c.editsDir(), err)
	}
	if err := s.restorePending(j.Pending); err != nil {
		return kept, err
	}
	if err := os.Remove(c.journalPath()); err != nil {
		return kept, err
	}
	return kept, errors.Join(amendErr, os.RemoveAll(c.Dir))
}

// dropForeign amends the commit, if it was made and a hook has added other uncommitted work to it, as 'git add --all' does.
func (s Site) dropForeign(ctx context.Context, j commitJournal) error {
	if len(j.Foreign) == 0 {
		return nil
	}
	repo := s.committing().withOwnIndex().Config("core.hooksPath=" + os.DevNull)
	head, err := s.Project.Head(ctx)
	if err != nil || head == j.Parent {
		return err
	}
	// After a crash, HEAD may be a commit of the user's own.
	parent, _ := repo.Line(ctx, "rev-parse", "--quiet", "--verify", "HEAD^") // it fails if there is none
	if tree, err := repo.Line(ctx, "write-tree"); err != nil || object.ID(tree) != head.Tree || object.ID(parent) != j.Parent.Commit {
		return err
	}
	changes, err := object.Compare(ctx, repo, j.Parent.Tree, head.Tree)
	if err != nil {
		return err
	}
	edits := object.Edits{}
	for _, change := range changes {
		if slices.Contains(j.Foreign, change.Path) {
			edits[change.Path] = change.Old
		}
	}
	if len(edits) == 0 {
		return nil
	}
	if err := object.SetIndex(ctx, repo, s.Clone.Format, edits); err != nil {
		return err
	}
	if err := s.runCommit(ctx, repo, "", "--amend", "--no-edit", "--allow-empty", "--cleanup=verbatim"); err != nil {
		return fmt.Errorf("a hook added your own work to the commit %.12s, and taking that out failed: %w", head.Commit, err)
	}
	return nil
}

func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	// Git tells from the index's own time which entries it can trust.
	return errors.Join(err, os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
