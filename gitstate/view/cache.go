package view

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"git-dst/gitstate/lockwait"
)

// What a cached view's directory holds.
const (
	recordName    = "view.json" // also the lease's lock file; its time is the last use
	filesName     = "files"
	inventoryName = "inventory"
	treeName      = "tree"
	objectsName   = "objects"
)

// Idle views beyond these numbers are evicted, least recently used first.
const (
	keptCheckouts = 2
	keptLayers    = 16
)

type record struct {
	Shape
	Policy  string   `json:"policy"`
	Base    string   `json:"base,omitempty"`    // the full checkout beneath this layer
	Lacking []string `json:"lacking,omitempty"` // host files whose arrival would add to the view

	key  string
	used time.Time
}

func (c Cache) path(key string, names ...string) string {
	return filepath.Join(append([]string{c.Dir, key}, names...)...)
}

// lock serializes building and evicting.
func (c Cache) lock() (unlock func(), err error) {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.Dir, "lock"))
	return func() { _ = lock.Unlock() }, lockwait.Lock(lock)
}

func (c Cache) read(key string) (record, bool) {
	r := record{key: key}
	data, err := os.ReadFile(c.path(key, recordName))
	return r, err == nil && json.Unmarshal(data, &r) == nil
}

func (r record) outdated() bool { return slices.ContainsFunc(r.Lacking, exists) }

// lease returns the cached view, or nil if there is none that is up to date.
func (c Cache) lease(key string) *View {
	if r, ok := c.read(key); !ok || r.outdated() {
		return nil
	}
	return c.hold(key)
}

func (c Cache) hold(key string) *View {
	v := &View{dir: c.path(key), Objects: c.path(key, objectsName)}
	// A layer counts as used later than its base, so that the next view is made from the layer.
	for now := time.Now(); key != ""; now = now.Add(-time.Microsecond) {
		lease := flock.New(c.path(key, recordName), flock.SetFlag(os.O_RDONLY))
		v.leases = append(v.leases, lease)
		err := lockwait.RLock(lease)
		r, ok := c.read(key) // after the lock: it may have been evicted meanwhile
		if err != nil || !ok {
			v.Close()
			return nil
		}
		if v.Layers == nil {
			v.Shape = r.Shape
		}
		v.Layers = append(v.Layers, c.path(key, treeName))
		// Git rehashes every file that is as new as the index, so the index is kept newer.
		_ = os.Chtimes(c.path(key, treeName, ".git", "index"), now, now)
		_ = os.Chtimes(c.path(key, recordName), now, now)
		key = r.Base
	}
	return v
}

// records lists the cached views, most recently used first.
func (c Cache) records() []record {
	entries, _ := os.ReadDir(c.Dir) // no directory, no views
	var records []record
	for _, entry := range entries {
		info, err := os.Stat(c.path(entry.Name(), recordName))
		if r, ok := c.read(entry.Name()); ok && err == nil {
			r.used = info.ModTime()
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b record) int { return b.used.Compare(a.used) })
	return records
}

// discard removes a view and the layers on it, and reports false if one is in use.
func (c Cache) discard(key string) bool {
	lock := flock.New(c.path(key, recordName), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Unlock() }()
	if free, err := lock.TryLock(); err == nil && !free {
		return false
	} else if r, ok := c.read(key); ok && r.Base == "" {
		for _, layer := range c.records() {
			if layer.Base == key {
				c.discard(layer.key)
			}
		}
	}
	// Without its record, what is left of a view counts for nothing.
	_ = os.Remove(c.path(key, recordName))
	_ = os.Remove(c.Clone.Ledger.RefPath(refPrefix + key))
	return os.RemoveAll(c.path(key)) == nil
}

func (c Cache) evict(checkouts, layers int) {
	known := map[string]bool{"lock": true}
	for _, r := range c.records() {
		known[r.key] = true
		room := &layers
		if r.Base == "" {
			room = &checkouts
		}
		if *room--; *room < 0 {
			c.discard(r.key)
		}
	}
	entries, _ := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if !known[entry.Name()] { // a build that was cut short
			c.discard(entry.Name())
		}
	}
}

// Clear removes every view that is not in use.
func (c Cache) Clear() error {
	unlock, err := c.lock()
	if err != nil {
		return err
	}
	defer unlock()
	c.evict(0, 0)
	return nil
}

// DropRefs deletes the refs of views that are gone, as all are after a restart.
func (c Cache) DropRefs(ctx context.Context) error {
	refs, err := c.Clone.Refs(ctx, refPrefix)
	if err != nil {
		return err
	}
	return c.Clone.DeleteRefs(ctx, slices.DeleteFunc(refs, func(ref string) bool { return exists(c.path(path.Base(ref))) }))
}
