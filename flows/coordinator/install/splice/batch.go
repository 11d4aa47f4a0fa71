// Package splice adds our few lines to files that the user owns, and takes them
// out again, leaving every other byte as it was.
//
// In this package nil content is a file that does not exist.
package splice

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
)

// Batch is a set of edits that are written together or not at all.
type Batch struct{ files []*file }

type file struct {
	path          string // links resolved, so that a link stays one
	mode          fs.FileMode
	before, after []byte
}

// Edit prepares a change to the file at path. A new file gets mode.
func (b *Batch) Edit(path string, mode fs.FileMode, change func([]byte) ([]byte, error)) error {
	f, err := b.open(path, mode)
	if err == nil {
		f.after, err = change(f.after)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (b *Batch) open(path string, mode fs.FileMode) (*file, error) {
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if target, err := os.Readlink(path); err == nil {
		return nil, fmt.Errorf("it is a link to %s, which does not exist", target)
	}
	if i := slices.IndexFunc(b.files, func(f *file) bool { return f.path == path }); i >= 0 {
		return b.files[i], nil
	}
	content, err := read(path)
	if err != nil {
		return nil, err
	}
	b.files = append(b.files, &file{path, mode, content, content})
	return b.files[len(b.files)-1], nil
}

// read returns the text of a file, or nil if there is none.
func read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text")
	}
	return content, err
}

// Apply writes the edits and then calls commit, if there is one. If anything
// fails, the files are put back. It returns those that changed.
func (b *Batch) Apply(commit func() error) (changed []string, err error) {
	var written []*file
	defer func() {
		if err != nil {
			changed = nil
			for _, f := range written {
				err = errors.Join(err, f.replace(f.after, f.before))
			}
		}
	}()
	for _, f := range b.files {
		if same(f.before, f.after) {
			continue
		}
		if err := f.replace(f.before, f.after); err != nil {
			return nil, err
		}
		written, changed = append(written, f), append(changed, f.path)
	}
	if commit != nil {
		err = commit()
	}
	return changed, err
}

func (f *file) replace(old, content []byte) error {
	now, err := read(f.path)
	switch {
	case err != nil:
	case !same(now, old):
		err = errors.New("another program changed it meanwhile")
	case content == nil:
		err = os.Remove(f.path)
	default:
		if err = os.MkdirAll(filepath.Dir(f.path), 0o700); err == nil {
			err = maybe.WriteFile(f.path, content, f.mode)
		}
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", f.path, err)
	}
	return nil
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
