package land

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"

	"git-dst/gitstate/durable"
	"git-dst/gitstate/object"
)

// A hook that formats a file and adds it takes the file from the work tree. So while the hooks run, each file
// of the commit is there as it will be committed, and the version with the user's edits waits in editsDir.
func (s Site) editsDir() string { return filepath.Join(s.Dir, "edits") }

func (s Site) mergedDir() string { return filepath.Join(s.Dir, "merged") }

// copyEdits copies to editsDir those files at paths that differ from tree, and stages tree's versions of them.
func (s Site) copyEdits(ctx context.Context, tree object.ID, paths []string) ([]journalFile, error) {
	work, err := s.Snapshot(ctx, tree, paths)
	if err != nil || work == tree {
		return nil, err
	}
	p, err := s.Plan(ctx, work, tree)
	if err != nil {
		return nil, err
	}
	if len(p.Conflicts) > 0 {
		return nil, errors.New(p.Conflicts[0] + " was saved at that very moment")
	}
	files, err := s.prepare(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.Before == "" {
			continue
		}
		if copied, err := s.copyTo(s.editsDir(), f.Path, s.Project.Root); err != nil {
			return nil, err
		} else if copied != f.Before {
			return nil, errors.New(f.Path + " was saved at that very moment")
		}
	}
	return files, nil
}

// copyTo durably copies the file name from one directory to dir, one of the site's own, and returns the copy's fingerprint.
func (s Site) copyTo(dir, name, from string) (string, error) {
	if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err := copyFile(root, name, filepath.Join(from, name), nil); err != nil {
		return "", err
	}
	file := filepath.Join(dir, name)
	for parent := filepath.Dir(file); parent != filepath.Dir(filepath.Dir(s.Dir)); parent = filepath.Dir(parent) {
		if err := durable.Flush(parent); err != nil {
			return "", err
		}
	}
	return fingerprint(file, false)
}

// restoreEdits puts the edits that were set aside back in the work tree.
func (s Site) restoreEdits(ctx context.Context, aside []journalFile) (kept []string, err error) {
	outcome, err := s.writing(func(w *writer) error {
		for _, f := range aside {
			if err := w.settle(f); err != nil {
				return err
			}
			if err := w.restore(ctx, f); err != nil {
				return err
			}
		}
		return nil
	})
	return outcome.Kept, err
}

// restore gives one file its edits back, along with whatever a hook or a save has changed since. Where
// the two clash the edits win, and the other version is kept beside them unless it is committed.
func (w *writer) restore(ctx context.Context, f journalFile) error {
	for range mostTries {
		now, err := w.fingerprintAt(f.Path)
		if err != nil || now == f.Before {
			return err
		}
		back, from := journalFile{Path: f.Path, Before: now, After: f.Before}, w.editsDir()
		if now != f.After && now != "" {
			if merged, clean := w.mergeEdits(ctx, f.Path); clean {
				back.After, from = merged, w.mergedDir()
			} else if !w.isCommitted(ctx, f.Path) {
				if err := w.keep(f.Path, f.Path); err != nil {
					return err
				}
				back.Before = ""
			}
		}
		if made, err := w.write(back, filepath.Join(from, f.Path)); made || err != nil {
			return err
		}
	}
	return errors.New(f.Path + " keeps changing, or something is in its way")
}

// mergeEdits merges name's edits with its file in the work tree, into mergedDir, and returns the fingerprint of that.
// It merges the files' own bytes, so that no conversion alters the edits.
func (s Site) mergeEdits(ctx context.Context, name string) (merged string, clean bool) {
	base, now := filepath.Join(s.stagingDir(), name), filepath.Join(s.Project.Root, name)
	for _, file := range []string{base, now, filepath.Join(s.editsDir(), name)} {
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
			return "", false
		}
	}
	if err := os.RemoveAll(s.mergedDir()); err != nil {
		return "", false
	}
	if _, err := s.copyTo(s.mergedDir(), name, s.editsDir()); err != nil {
		return "", false
	}
	file := filepath.Join(s.mergedDir(), name)
	if _, err := s.Clone.Git().Run(ctx, "merge-file", "--quiet", file, base, now); err != nil {
		return "", false
	}
	merged, err := fingerprint(file, false)
	return merged, err == nil
}

// isCommitted reports whether the work tree's file at name is known to be the one in HEAD.
func (s Site) isCommitted(ctx context.Context, name string) bool {
	head, err := s.Project.Head(ctx)
	if err != nil || s.Clone.Import(ctx, s.Source(), head.Tree) != nil {
		return false
	}
	work, err := s.Snapshot(ctx, head.Tree, []string{name})
	return err == nil && work == head.Tree
}
