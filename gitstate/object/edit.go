package object

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Edits gives paths their new entries; the zero Entry deletes. An edit of a
// path takes effect before the edits beneath it.
type Edits map[string]Entry

// Edit returns root with edits applied. It reads and writes only the
// directories on their paths, and drops those that become empty.
func Edit(s Store, root ID, edits Edits) (ID, error) {
	if len(edits) == 0 && root != "" {
		return root, nil
	}
	tree, err := edit(s, root, edits)
	if err != nil {
		return "", err
	}
	return writeTree(s, tree)
}

func edit(s Store, id ID, edits Edits) (Tree, error) {
	tree, err := ReadTree(s, id)
	if err != nil {
		return nil, err
	}
	beneath := map[string]Edits{}
	for path, e := range edits {
		switch name, rest, nested := strings.Cut(path, "/"); {
		case !nested:
			tree[name] = e
		case beneath[name] == nil:
			beneath[name] = Edits{rest: e}
		default:
			beneath[name][rest] = e
		}
	}
	for name, edits := range beneath {
		subtree, err := edit(s, tree[name].subtree(), edits)
		if err != nil {
			return nil, err
		}
		if len(subtree) == 0 {
			tree[name] = tree[name].Leaf() // a file that took the directory's place stays
			continue
		}
		id, err := writeTree(s, subtree)
		if err != nil {
			return nil, err
		}
		tree[name] = Entry{Directory, id}
	}
	maps.DeleteFunc(tree, func(_ string, e Entry) bool { return !e.Exists() })
	return tree, nil
}

// Pick returns onto with the files at paths as they are in from.
func Pick(s Store, onto, from ID, paths []string) (ID, error) {
	source, edits := NewFinder(s, from), Edits{}
	for _, path := range paths {
		e, err := source.Find(path)
		if err != nil {
			return "", err
		}
		edits[path] = e.Leaf()
	}
	return EditFiles(s, onto, edits)
}

// EditFiles is Edit, except that deleting a file leaves a directory of its name alone.
func EditFiles(s Store, root ID, edits Edits) (ID, error) {
	current, needed := NewFinder(s, root), Edits{}
	for path, e := range edits {
		was, err := current.Find(path)
		if err != nil {
			return "", err
		}
		if was.Leaf() != e {
			needed[path] = e
		}
	}
	return Edit(s, root, needed)
}

// Change is a file that differs between two trees.
type Change struct {
	Path     string
	Old, New Entry
}

// Diff lists the files, links and submodules that differ from a to b, parents first.
func Diff(s Store, a, b ID) ([]Change, error) {
	var changes []Change
	var walk func(prefix string, a, b ID) error
	walk = func(prefix string, a, b ID) error {
		if a == b {
			return nil
		}
		before, err := ReadTree(s, a)
		if err != nil {
			return err
		}
		after, err := ReadTree(s, b)
		if err != nil {
			return err
		}
		names := maps.Clone(before)
		maps.Copy(names, after)
		for _, name := range slices.Sorted(maps.Keys(names)) {
			if was, is := before[name].Leaf(), after[name].Leaf(); was != is {
				changes = append(changes, Change{prefix + name, was, is})
			}
			if err := walk(prefix+name+"/", before[name].subtree(), after[name].subtree()); err != nil {
				return err
			}
		}
		return nil
	}
	err := walk("", a, b)
	return changes, err
}

// Paths returns the path of each change.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}

// Parents yields the directories above path, from the top down.
func Parents(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i]) {
				return
			}
		}
	}
}
