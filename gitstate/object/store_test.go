package object_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// repository is an empty bare repository, open both as a store and to Git.
type repository struct {
	object.Store
	repo   git.Repo
	format object.Format
}

func newRepository(t *testing.T, format object.Format, throughGit bool) repository {
	t.Helper()
	dir := t.TempDir()
	if err := clone.Skeleton(dir, format, "\tbare = true\n", nil); err != nil {
		t.Fatal(err)
	}
	r := repository{object.Open(dir, format), git.Private(dir), format}
	if throughGit {
		r.Store = object.Through(r.repo)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (r repository) git(t *testing.T, input string, args ...string) string {
	t.Helper()
	out, err := r.repo.Feed(t.Context(), strings.NewReader(input), args...)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (r repository) blob(t *testing.T, content string) object.ID {
	t.Helper()
	id, err := r.Write(object.BlobKind, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func (r repository) expect(t *testing.T, id object.ID, want string) {
	t.Helper()
	if got, err := r.Read(id); err != nil || got == nil || string(got) != want {
		t.Errorf("Read(%s) = %.20q, %v; want %.20q", id, got, err, want)
	}
}

func TestStoreContract(t *testing.T) {
	contract := map[string]func(*testing.T, repository){
		"agrees with Git": agreesWithGit, "reads what is packed later": readsPacked,
		"absent is not empty": reportsMissing, "concurrent use": servesGoroutines,
	}
	for name, open := range map[string]func(*testing.T) repository{
		"go-git":      func(t *testing.T) repository { return newRepository(t, object.SHA1, false) },
		"git":         func(t *testing.T) repository { return newRepository(t, object.SHA1, true) },
		"git SHA-256": func(t *testing.T) repository { return newRepository(t, object.SHA256, false) },
	} {
		for clause, test := range contract {
			t.Run(name+"/"+clause, func(t *testing.T) { test(t, open(t)) })
		}
	}
}

func agreesWithGit(t *testing.T, r repository) {
	var id object.ID
	for _, content := range []string{"", "a\r\nb\n", "\x00\xff", strings.Repeat("large\n", 50_000)} {
		id = r.blob(t, content)
		if want := object.ID(r.git(t, content, "hash-object", "--stdin")); id != want || r.format.BlobID([]byte(content)) != want {
			t.Errorf("%.20q has the ID %s, want %s", content, id, want)
		}
		r.expect(t, id, content)
	}
	tree, err := object.Edit(r, "", object.Edits{"dir/file": {Mode: object.Regular, ID: id}})
	commit, commitErr := object.WriteCommit(r, object.Commit{Tree: tree, Message: "a\x00b"})
	if err := errors.Join(err, commitErr, r.Sync()); err != nil {
		t.Fatal(err)
	}
	r.git(t, "", "fsck", "--strict", string(commit))
	if got := r.git(t, "", "rev-parse", string(commit)+":dir/file"); got != string(id) {
		t.Errorf("Git finds %s in the commit, want %s", got, id)
	}
}

func readsPacked(t *testing.T, r repository) {
	id := r.blob(t, "packed")
	r.expect(t, id, "packed")
	r.git(t, string(id)+"\n", "pack-objects", "-q", "objects/pack/pack")
	r.git(t, "", "prune-packed")
	r.expect(t, id, "packed")
}

func reportsMissing(t *testing.T, r repository) {
	for _, id := range []object.ID{r.format.BlobID([]byte("later")), "x"} {
		if _, err := r.Read(id); !errors.Is(err, object.ErrMissing) {
			t.Errorf("Read(%q) fails with %v, want ErrMissing", id, err)
		}
	}
	r.expect(t, r.blob(t, "later"), "later")
}

func servesGoroutines(t *testing.T, r repository) {
	var g errgroup.Group
	for i := range 12 {
		g.Go(func() error {
			content := bytes.Repeat(fmt.Append(nil, i%4), 5000)
			id, err := r.Write(object.BlobKind, content)
			if err == nil {
				r.expect(t, id, string(content))
			}
			return err
		})
	}
	if err := g.Wait(); err != nil {
		t.Error(err)
	}
}

// Git's prune removes each directory of loose objects that it finds empty.
func TestWriteSurvivesAConcurrentPrune(t *testing.T) {
	dir := t.TempDir()
	store := object.Open(dir, object.SHA1)
	defer store.Close()
	id := object.SHA1.BlobID(nil)
	fanOut := filepath.Join(dir, "objects", string(id[:2]))
	for range 300 {
		var g errgroup.Group
		var written atomic.Bool
		g.Go(func() error {
			defer written.Store(true)
			_, err := store.Write(object.BlobKind, nil)
			return err
		})
		for errors.Is(os.Remove(fanOut), os.ErrNotExist) && !written.Load() {
			runtime.Gosched()
		}
		if err := errors.Join(g.Wait(), os.RemoveAll(fanOut)); err != nil {
			t.Fatal(err)
		}
	}
}
