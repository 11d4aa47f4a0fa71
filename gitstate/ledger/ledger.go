// Package ledger keeps a tree of small files in one Git ref, a commit for each
// event. Readers take a snapshot without locking; writers take turns under one
// lock, and moving the ref is their commit point.
package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"git-dst/gitstate/lockwait"
	"git-dst/gitstate/object"
)

const (
	// Ref is the ledger's ref.
	Ref = "refs/dst/ledger"
	// NotesRef holds the notes on results.
	NotesRef = "refs/notes/dst"

	versionFile = "version"
	version     = "1"
)

// ErrVersion means that the ledger has a format that this program does not know.
var ErrVersion = errors.New("unknown ledger format")

// Ledger is the ledger of one repository.
type Ledger struct {
	gitDir  string
	objects object.Store
	turn    sync.Mutex // goroutines wait here, so that only one thread waits for the file lock
}

// Open returns the ledger in gitDir, whose objects are in objects.
func Open(gitDir string, objects object.Store) *Ledger {
	return &Ledger{gitDir: gitDir, objects: objects}
}

// Snapshot is the ledger at one moment. It is for one goroutine.
type Snapshot struct {
	commit object.ID
	tree   object.ID
	files  *object.Finder
}

// Read returns the ledger as it is now.
func (l *Ledger) Read() (*Snapshot, error) {
	commit, err := l.ReadRef(Ref)
	if err != nil {
		return nil, err
	}
	tree, err := object.TreeOf(l.objects, commit)
	if err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	s := &Snapshot{commit, tree, object.NewFinder(l.objects, tree)}
	if commit == "" {
		return s, nil
	}
	found, err := s.files.Content(versionFile)
	if err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	if found := strings.TrimSpace(string(found)); found != version {
		return nil, fmt.Errorf("%w %q in %s, where this git dst knows %s; nothing was changed", ErrVersion, found, l.gitDir, version)
	}
	return s, nil
}

// Get returns the file at path, or an error that is fs.ErrNotExist.
func (s *Snapshot) Get(path string) ([]byte, error) {
	data, err := s.files.Content(path)
	if err == nil && data == nil {
		err = fmt.Errorf("ledger file %s: %w", path, fs.ErrNotExist)
	}
	return data, err
}

// List returns the sorted names in a directory, which need not exist.
func (s *Snapshot) List(dir string) ([]string, error) {
	tree, err := s.files.List(dir)
	return slices.Sorted(maps.Keys(tree)), err
}

// Lock holds off every writer, in any process, until unlock is called.
func (l *Ledger) Lock() (unlock func(), err error) {
	l.turn.Lock()
	lock := flock.New(filepath.Join(l.gitDir, "ledger.lock"))
	if err := lockwait.Lock(lock); err != nil {
		l.turn.Unlock()
		return nil, fmt.Errorf("lock the ledger: %w", err)
	}
	return func() {
		_ = lock.Unlock() // closing the file releases it in any case
		l.turn.Unlock()
	}, nil
}

// Loosen rewrites the ledger's tip, less the named top-level directories, as
// loose objects, so that after a repack it can still be read without Git.
func (l *Ledger) Loosen(except ...string) error {
	s, err := l.Read()
	if err != nil || s.commit == "" {
		return err
	}
	var rewrite func(kind object.Kind, id object.ID, except []string) error
	rewrite = func(kind object.Kind, id object.ID, except []string) error {
		data, err := l.objects.Read(id)
		if err != nil {
			return err
		}
		if _, err := l.objects.Write(kind, data); err != nil || kind != object.TreeKind {
			return err
		}
		tree, err := object.ReadTree(l.objects, id)
		for name, e := range tree {
			if e.Mode != object.Directory {
				err = errors.Join(err, rewrite(object.BlobKind, e.ID, nil))
			} else if !slices.Contains(except, name) {
				err = errors.Join(err, rewrite(object.TreeKind, e.ID, nil))
			}
		}
		return err
	}
	return errors.Join(rewrite(object.CommitKind, s.commit, nil), rewrite(object.TreeKind, s.tree, except), l.objects.Sync())
}
