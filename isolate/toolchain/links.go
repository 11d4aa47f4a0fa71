package toolchain

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// locked runs change as the only writer of dir, which it creates.
func locked(dir string, change func() error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

// linkTree recreates source, if it exists, at target, less the top-level entries in skip.
func linkTree(source, target string, skip []string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		rel := strings.TrimPrefix(path, source)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skip, strings.TrimPrefix(rel, "/")):
			return filepath.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target+rel, 0o755)
		}
		return linkFile(path, target+rel, entry)
	})
}

func linkFile(source, target string, entry fs.DirEntry) error {
	err := os.Link(source, target)
	if errors.Is(err, fs.ErrExist) {
		if err := os.Remove(target); err != nil {
			return err
		}
		err = os.Link(source, target)
	}
	if err == nil {
		return nil
	}
	// Another file system or another owner's file: it takes a copy, once.
	switch entry.Type() {
	case fs.ModeSymlink:
		text, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return os.Symlink(text, target)
	case 0:
		return copyFile(source, target)
	}
	return nil
}

func copyFile(source, target string) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(target, info.ModTime(), info.ModTime()))
}
