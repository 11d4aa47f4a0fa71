package workspace

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// mostIdle is how many copies wait in a pool: enough for the default number of workers.
const mostIdle = 8

// tree is a real copy of some layers. Its directory moves between the pool and
// a workspace, so whoever renames it owns it.
type tree struct {
	Files node
	Upper []string // the paths that the layers above the bottom one changed

	dir     string
	idle    string // where it goes in the pool; empty if it is not to be reused
	scanned []Change
	known   bool // scanned is up to date
}

func (t *tree) root() string { return filepath.Join(t.dir, "tree") }

// borrow makes dir a copy of layers, from an idle copy of the same bottom layer if there is one.
func borrow(dir string, layers []string, pool string) (*tree, error) {
	bottom := layers[len(layers)-1]
	origin, err := stampOf(bottom) // a layer rebuilt at the same path is another layer
	if err != nil {
		return nil, err
	}
	family := fmt.Sprintf("%.8x-", sha256.Sum256(fmt.Append(nil, bottom, origin)))
	t, dirty := claim(dir, pool, family)
	if t == nil {
		if err := RemoveAll(dir); err != nil {
			return nil, err
		}
		t, dirty = &tree{dir: dir}, []string{""}
	}
	t.idle = filepath.Join(pool, family+rand.Text())
	if err := t.restore(layers, dirty); err != nil {
		return nil, fmt.Errorf("copy the workspace: %w", err)
	}
	return t, errors.Join(save(filepath.Join(dir, "survey"), t), awaitTick(filepath.Join(dir, "tick")))
}

// claim moves an idle copy to dir, and returns it with the paths that its last user changed.
func claim(dir, pool, family string) (*tree, []string) {
	entries, _ := os.ReadDir(pool) // no pool, no copies
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), family) || os.Rename(filepath.Join(pool, entry.Name()), dir) != nil {
			continue
		}
		var dirty []string
		t := &tree{dir: dir}
		if errors.Join(load(filepath.Join(dir, "idle"), t), load(filepath.Join(dir, "dirty"), &dirty)) != nil {
			break
		}
		return t, append(dirty, t.Upper...)
	}
	return nil, nil
}

// restore makes the dirty paths as they are in the bottom layer, and then applies the others.
func (t *tree) restore(layers, dirty []string) error {
	bottom := layers[len(layers)-1]
	dirty = topmost(dirty)
	for _, name := range dirty {
		if err := restorePath(filepath.Join(t.root(), name), filepath.Join(bottom, name)); err != nil {
			return err
		}
	}
	t.Upper = nil
	for _, layer := range slices.Backward(layers[:len(layers)-1]) {
		changes, err := readLayer(layer)
		if err != nil {
			return err
		}
		for _, change := range changes {
			if st, _ := stampOf(filepath.Join(t.root(), change.Path)); change.Op != Made || !st.Dir {
				t.Upper = append(t.Upper, change.Path)
			}
		}
		if err := apply(t.root(), layer, changes, copyFile); err != nil {
			return err
		}
	}
	return t.Files.resurvey(t.root(), append(dirty, t.Upper...))
}

func restorePath(target, source string) error {
	if err := RemoveAll(target); err != nil {
		return err
	}
	switch info, _ := os.Lstat(source); {
	case info == nil:
		return nil
	case !info.IsDir():
		return copyFile(source, target)
	}
	content, err := readLayer(source)
	if err != nil {
		return err
	}
	return apply(target, source, content, copyFile)
}

// topmost drops the paths that lie beneath another, whose parents could be links.
func topmost(paths []string) []string {
	listed := map[string]bool{}
	for _, name := range paths {
		listed[name] = true
	}
	var top []string
	for name := range listed {
		dir := path.Dir(name)
		for dir != "." && !listed[dir] {
			dir = path.Dir(dir)
		}
		if dir == "." {
			top = append(top, name)
		}
	}
	return top
}

func (t *tree) scan() (changes []Change, err error) {
	if !t.known {
		t.scanned, err = t.Files.compare(t.root(), "")
		t.known = err == nil
	}
	return t.scanned, err
}

// giveBack returns the copy to its pool. If that fails it is simply not reused.
func (t *tree) giveBack() {
	if t.idle == "" {
		return
	}
	changes, err := t.scan()
	dirty := make([]string, len(changes))
	for i, change := range changes {
		dirty[i] = change.Path
	}
	pool := filepath.Dir(t.idle)
	// Under its other name the survey no longer says that the tree is a worker's.
	if errors.Join(err, save(filepath.Join(t.dir, "dirty"), dirty), os.MkdirAll(pool, 0o700),
		os.Rename(filepath.Join(t.dir, "survey"), filepath.Join(t.dir, "idle"))) == nil && os.Rename(t.dir, t.idle) == nil {
		trim(pool, t.dir)
	}
}

// trim removes the copies that have waited longest, first moving each to scratch so that no one claims half of it.
func trim(pool, scratch string) {
	entries, _ := os.ReadDir(pool)
	since := func(entry os.DirEntry) (t time.Time) {
		if info, err := entry.Info(); err == nil {
			t = info.ModTime()
		}
		return t
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return since(b).Compare(since(a)) })
	for _, entry := range entries[min(mostIdle, len(entries)):] {
		if os.Rename(filepath.Join(pool, entry.Name()), scratch) == nil {
			_ = RemoveAll(scratch)
		}
	}
}

func loadTree(dir string) (*tree, error) {
	t := &tree{dir: dir}
	if err := load(filepath.Join(dir, "survey"), t); err != nil {
		return nil, err
	}
	return t, nil
}

func save(file string, value any) error {
	f, err := os.Create(file + ".draft")
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(f).Encode(value), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), file)
}

func load(file string, value any) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	return gob.NewDecoder(bufio.NewReader(f)).Decode(value)
}
