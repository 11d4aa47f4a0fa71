package land

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"git-dst/gitstate/durable"
	"git-dst/gitstate/object"
)

// Outcome is what writing did about files that someone else saved meanwhile.
type Outcome struct {
	Spared []string // files that are as they were saved, and may lack their change
	Kept   []string // new files, each with a save whose own name another version has
}

// writer changes files in the work tree without overwriting any. Comparing first would leave a moment
// in which a save is lost, so it also moves each old file aside, and then looks at what it moved.
type writer struct {
	Site
	renamer

	mutex   sync.Mutex
	outcome Outcome
}

// writing calls do with a writer, and returns its outcome.
func (s Site) writing(do func(*writer) error) (Outcome, error) {
	root, err := os.OpenRoot(s.Project.Root)
	if err != nil {
		return Outcome{}, err
	}
	defer root.Close()
	w := &writer{Site: s, renamer: renamer{root, exchangeAtomically, renameIfVacant}}
	err = do(w)
	slices.Sort(w.outcome.Kept)
	return w.outcome, err
}

// Write puts the journal's files in the work tree. It may be repeated after a crash at any point.
func (s Site) Write(j *Journal) (Outcome, error) {
	return s.writing(func(w *writer) error { return w.writeAll(j.Files, s.stagingDir()) })
}

// writeAll makes the changes in files, whose new content is in the directory from.
func (w *writer) writeAll(files []journalFile, from string) error {
	made := make([]bool, len(files))
	for _, deleting := range []bool{true, false} { // deletions make room
		err := durable.Each(len(files), func(i int) (err error) {
			if f := files[i]; deleting == (f.After == "") {
				if made[i], err = w.write(f, filepath.Join(from, f.Path)); err != nil {
					return fmt.Errorf("write %s: %w", f.Path, err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for i, f := range files {
		if !made[i] {
			w.outcome.Spared = append(w.outcome.Spared, f.Path)
		} else if f.After == "" {
			w.prune(f.Path)
		}
	}
	return nil
}

// write makes one change, unless someone else has changed the file. It reports whether the file has the change.
func (w *writer) write(f journalFile, staged string) (made bool, err error) {
	if w.Has(draftOf(f.Path)) { // a crash left it
		_ = w.root.Remove(draftOf(f.Path))
	}
	if err := w.settle(f); err != nil {
		return false, err
	}
	now, err := w.fingerprintAt(f.Path)
	if err != nil || now == f.After || now != f.Before {
		return now == f.After, err
	}
	if err = w.displace(f, staged); lostRace(err) {
		err = nil
	}
	if err := errors.Join(err, w.settle(f)); err != nil {
		return false, err
	}
	now, err = w.fingerprintAt(f.Path)
	return now == f.After, err
}

// displace gives f its new content, and leaves aside whatever had its name.
func (w *writer) displace(f journalFile, staged string) error {
	if f.After == "" {
		return w.root.Rename(f.Path, asideOf(f.Path))
	}
	if err := w.makeRoom(f.Path); err != nil {
		return err
	}
	draft := draftOf(f.Path)
	defer func() { _ = w.root.Remove(draft) }()
	if err := copyFile(w.root, draft, staged, w.lstat(f.Path)); err != nil {
		return err
	}
	if f.Before == "" {
		return w.move(draft, f.Path)
	}
	if err := w.root.Rename(draft, asideOf(f.Path)); err != nil {
		return err
	}
	return w.exchange(f.Path)
}

// makeRoom makes the directories above name, and removes empty ones in its place. It fails with fs.ErrExist if a file is in the way.
func (w *writer) makeRoom(name string) error {
	for dir := range object.Parents(name) {
		if err := w.root.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := w.root.Lstat(dir); err != nil {
			return err
		} else if !info.IsDir() {
			return fs.ErrExist
		}
	}
	if info := w.lstat(name); info != nil && info.IsDir() {
		return removeEmpty(filepath.Join(w.Project.Root, name))
	}
	return nil
}

// removeEmpty removes dir, if there are only directories beneath it.
func removeEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			return fs.ErrExist
		}
		if err := removeEmpty(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return syscall.Rmdir(dir)
}

// prune removes the directories above a deleted file that are now empty. Like Git, it spares the one that the user is in.
func (w *writer) prune(deleted string) {
	for dir := path.Dir(deleted); dir != "." && dir+"/" != w.Project.Prefix; dir = path.Dir(dir) {
		if w.Has(dir) && syscall.Rmdir(filepath.Join(w.Project.Root, dir)) != nil {
			return
		}
	}
}

// copyFile makes draft, which must not exist, a copy of staged. It takes the permissions of any file old that it will replace.
func copyFile(root *os.Root, draft, staged string, old fs.FileInfo) error {
	if target, err := os.Readlink(staged); err == nil {
		return root.Symlink(target, draft)
	}
	in, err := os.Open(staged)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	perm := info.Mode().Perm()
	if old != nil && old.Mode().IsRegular() {
		// Git knows only whether a file is executable; who may read it stays the user's choice.
		executable := perm&0o100 != 0
		if perm = old.Mode().Perm(); executable != (perm&0o100 != 0) {
			if perm &^= 0o111; executable {
				perm |= perm & 0o444 >> 2
			}
		}
	}
	out, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Chmod(perm), out.Sync(), out.Close())
}
