package object

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Mode is a tree entry's type, in Git's octal notation.
type Mode string

// The modes that Git writes.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
	Directory  Mode = "40000"
)

// IsFile reports whether m is an ordinary file's, executable or not.
func (m Mode) IsFile() bool { return strings.HasPrefix(string(m), "100") }

// Entry is what a tree holds at a path. The zero Entry is nothing.
type Entry struct {
	Mode Mode `json:"mode"`
	ID   ID   `json:"id"`
}

// Exists reports whether e is something.
func (e Entry) Exists() bool { return e.Mode != "" }

// subtree is e's ID if it is a directory, or else the empty tree.
func (e Entry) subtree() ID {
	if e.Mode == Directory {
		return e.ID
	}
	return ""
}

// Leaf is e unless it is a directory, which is nothing where only files count.
func (e Entry) Leaf() Entry {
	if e.Mode == Directory {
		return Entry{}
	}
	return e
}

// Tree maps names to entries.
type Tree map[string]Entry

// ReadTree returns one level of a tree.
func ReadTree(s Store, id ID) (Tree, error) {
	tree := Tree{}
	if id == "" {
		return tree, nil
	}
	data, err := s.Read(id)
	if err != nil {
		return nil, err
	}
	for size := len(id) / 2; len(data) > 0; {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, ok := strings.Cut(string(header), " ")
		if !ok || len(rest) < size {
			return nil, fmt.Errorf("object %s is not a tree", id)
		}
		tree[name] = Entry{Mode(strings.TrimPrefix(mode, "0")), ID(hex.EncodeToString(rest[:size]))}
		data = rest[size:]
	}
	return tree, nil
}

func writeTree(s Store, tree Tree) (ID, error) {
	// Git sorts a directory as if its name ended in a slash.
	sorted := make(map[string]string, len(tree))
	for name, e := range tree {
		if e.Mode == Directory {
			sorted[name+"/"] = name
		} else {
			sorted[name] = name
		}
	}
	var data []byte
	for _, key := range slices.Sorted(maps.Keys(sorted)) {
		name := sorted[key]
		var err error
		data = fmt.Appendf(data, "%s %s\x00", tree[name].Mode, name)
		if data, err = hex.AppendDecode(data, []byte(tree[name].ID)); err != nil {
			return "", err
		}
	}
	return s.Write(TreeKind, data)
}

// Finder looks up paths in one tree, reading each directory once.
type Finder struct {
	store Store
	root  ID
	read  map[ID]Tree
}

// NewFinder returns a Finder for root.
func NewFinder(s Store, root ID) *Finder { return &Finder{s, root, map[ID]Tree{}} }

// Find returns the entry at a slash-separated path; the empty path is the root.
func (f *Finder) Find(path string) (Entry, error) {
	e := Entry{Directory, f.root}
	if path == "" {
		return e, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		tree, err := f.tree(e.subtree())
		if err != nil {
			return Entry{}, err
		}
		e = tree[name]
	}
	return e, nil
}

// Free reports whether a file could be added at path without replacing anything.
func (f *Finder) Free(path string) (bool, error) {
	for dir := range Parents(path) {
		if e, err := f.Find(dir); err != nil || e.Leaf().Exists() {
			return false, err
		}
	}
	e, err := f.Find(path)
	return !e.Exists(), err
}

// List returns the directory at path, which is empty if there is none. It must not be changed.
func (f *Finder) List(path string) (Tree, error) {
	e, err := f.Find(path)
	if err != nil {
		return nil, err
	}
	return f.tree(e.subtree())
}

// Content returns the file at path, or nil if there is no ordinary file.
func (f *Finder) Content(path string) ([]byte, error) {
	e, err := f.Find(path)
	if err != nil || !e.Mode.IsFile() {
		return nil, err
	}
	return f.store.Read(e.ID)
}

func (f *Finder) tree(id ID) (Tree, error) {
	if tree, ok := f.read[id]; ok {
		return tree, nil
	}
	tree, err := ReadTree(f.store, id)
	if err == nil {
		f.read[id] = tree
	}
	return tree, err
}
