package land

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"git-dst/gitstate/object"
)

// draftOf is where a file is written first. The name is fixed so that repeating a write removes what a crash left of it.
func draftOf(name string) string { return path.Join(path.Dir(name), ".git-dst-draft") }

var errInTheWay = errors.New("something else is in the way")

// fingerprintAt identifies the work tree's file at name; where there is none it is "".
func (s Site) fingerprintAt(name string) (string, error) {
	if info := s.lstat(name); info == nil || info.IsDir() {
		return "", nil
	}
	return fingerprint(filepath.Join(s.Project.Root, name), false)
}

// fingerprint identifies a file by kind and content, and can flush it to disk on the way.
func fingerprint(file string, flush bool) (string, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(file) // only a link has one
		return info.Mode().Type().String() + target, nil
	}
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	if _, err = io.Copy(sum, f); err == nil && flush {
		err = f.Sync()
	}
	return fmt.Sprintf("%o %x", info.Mode()&0o100, sum.Sum(nil)), err
}

// prune removes the directories above a deleted file that are now empty. Like Git, it spares the one that the user is in.
func (s Site) prune(root *os.Root, deleted string) {
	for dir := path.Dir(deleted); dir != "." && dir+"/" != s.Project.Prefix; dir = path.Dir(dir) {
		if info := s.lstat(dir); info != nil && (!info.IsDir() || root.Remove(dir) != nil) {
			return
		}
	}
}

// replaceFile atomically gives name its staged content.
func (s Site) replaceFile(root *os.Root, name string) error {
	for dir := range object.Parents(name) {
		if info, err := root.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			if err := root.Mkdir(dir, 0o777); err != nil {
				return err
			}
		} else if err != nil {
			return err
		} else if !info.IsDir() {
			return errInTheWay
		}
	}
	old := s.lstat(name)
	if old != nil && old.IsDir() {
		if len(s.staying(name, nil)) > 0 {
			return errInTheWay
		}
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	draft := draftOf(name)
	_ = root.Remove(draft)
	err := copyIn(root, draft, filepath.Join(s.stagingDir(), name), old)
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}

func copyIn(root *os.Root, draft, staged string, old fs.FileInfo) error {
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
