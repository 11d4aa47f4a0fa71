package land

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// renamer moves files within a directory of the work tree, and never over one another.
type renamer struct {
	root *os.Root
	// The system's own calls, which return errors.ErrUnsupported on file systems that lack them.
	exchangeAtomically, renameIfVacant func(root *os.Root, from, to string) error
}

// move renames a file. It fails with fs.ErrExist if the new name is taken.
func (r renamer) move(from, to string) error {
	if err := r.renameIfVacant(r.root, from, to); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	err := r.root.Link(from, to)
	if err != nil && !errors.Is(err, fs.ErrExist) { // there are no hard links either
		err = copyFile(r.root, to, filepath.Join(r.root.Name(), from), nil)
	}
	if err != nil {
		return err
	}
	return r.root.Remove(from)
}

// exchange swaps the file at name with the one that is aside. Where that takes
// several steps, a failure or a crash can leave name's file in transit.
func (r renamer) exchange(name string) error {
	if err := r.exchangeAtomically(r.root, asideOf(name), name); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := r.root.Rename(name, transitOf(name)); err != nil {
		return err
	}
	if err := r.move(asideOf(name), name); err != nil {
		return err
	}
	return r.root.Rename(transitOf(name), asideOf(name))
}
