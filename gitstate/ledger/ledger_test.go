package ledger_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

const processes, increments = 4, 5

// TestMain makes this program a writer when it is given a ledger.
func TestMain(m *testing.M) {
	dir := os.Getenv("LEDGER_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	c := clone.Open(dir, object.Format(os.Getenv("LEDGER_FORMAT")))
	var g errgroup.Group
	for range increments {
		g.Go(func() error { return c.Ledger.Update(increment) })
	}
	if err := g.Wait(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func count(s *ledger.Snapshot) (int, error) {
	data, err := s.Get("dir/count")
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(data))
}

func increment(tx *ledger.Tx) error {
	n, err := count(tx.Snapshot)
	tx.Say("count %d", n+1)
	tx.Put("dir/count", []byte(strconv.Itoa(n+1)))
	return err
}

func inEachFormat(t *testing.T, test func(*testing.T, *clone.Clone)) {
	for _, format := range []object.Format{object.SHA1, object.SHA256} {
		t.Run(string(format), func(t *testing.T) {
			c := clone.Open(filepath.Join(t.TempDir(), "clone.git"), format)
			defer c.Close()
			must(t, c.Create())
			test(t, c)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func current(t *testing.T, c *clone.Clone) int {
	t.Helper()
	s, err := c.Ledger.Read()
	must(t, err)
	n, err := count(s)
	must(t, err)
	return n
}

func TestProcessesLoseNoUpdateAndReadersNeverGoBack(t *testing.T) {
	inEachFormat(t, func(t *testing.T, c *clone.Clone) {
		var g errgroup.Group
		for range processes {
			writer := exec.Command(os.Args[0])
			writer.Env, writer.Stderr = append(os.Environ(), "LEDGER_DIR="+c.Dir, "LEDGER_FORMAT="+string(c.Format)), os.Stderr
			g.Go(writer.Run)
		}
		done := make(chan error, 1)
		go func() { done <- g.Wait() }()
		for seen := 0; len(done) == 0; {
			now := current(t, c)
			if now < seen {
				t.Fatalf("read %d after %d", now, seen)
			}
			seen = now
		}
		must(t, <-done)
		events, err := c.Git().Line(t.Context(), "rev-list", "--count", ledger.Ref)
		must(t, err)
		if want := processes * increments; current(t, c) != want || events != strconv.Itoa(want) {
			t.Errorf("the count is %d after %s events, want %d", current(t, c), events, want)
		}
	})
}

func TestUnknownVersionIsRefusedUntouched(t *testing.T) {
	inEachFormat(t, func(t *testing.T, c *clone.Clone) {
		must(t, c.Ledger.Update(increment))
		must(t, c.Ledger.Update(func(tx *ledger.Tx) error {
			tx.Put("version", []byte("99\n"))
			return nil
		}))
		before, _ := c.Ledger.ReadRef(ledger.Ref)
		_, readErr := c.Ledger.Read()
		updateErr := c.Ledger.Update(increment)
		if !errors.Is(readErr, ledger.ErrVersion) || !errors.Is(updateErr, ledger.ErrVersion) {
			t.Errorf("Read fails with %v and Update with %v, want ErrVersion", readErr, updateErr)
		}
		if after, _ := c.Ledger.ReadRef(ledger.Ref); after != before {
			t.Errorf("the ledger moved from %s to %s", before, after)
		}
	})
}

func TestFailedUpdateChangesNothing(t *testing.T) {
	inEachFormat(t, func(t *testing.T, c *clone.Clone) {
		must(t, c.Ledger.Update(increment))
		tip, _ := c.Ledger.ReadRef(ledger.Ref)
		refusal := errors.New("refused")
		err := c.Ledger.Update(func(tx *ledger.Tx) error {
			tx.SetRef("refs/dst/other", tip)
			return errors.Join(increment(tx), refusal)
		})
		if other, _ := c.Ledger.ReadRef("refs/dst/other"); !errors.Is(err, refusal) || other != "" || current(t, c) != 1 {
			t.Errorf("after %v the count is %d and the other ref %q", err, current(t, c), other)
		}
	})
}

func TestSurvivesGitGCAndACrashsLockFile(t *testing.T) {
	inEachFormat(t, func(t *testing.T, c *clone.Clone) {
		must(t, c.Ledger.Update(increment))
		must(t, c.Pack(t.Context(), true))
		must(t, c.Ledger.Update(increment))
		_, err := c.Git().Run(t.Context(), "gc", "-q", "--prune=now")
		must(t, errors.Join(err, os.MkdirAll(filepath.Dir(c.Ledger.RefPath(ledger.Ref)), 0o700)))
		must(t, os.WriteFile(c.Ledger.RefPath(ledger.Ref)+".lock", []byte("half a line"), 0o600))
		must(t, c.Ledger.Update(increment))
		if got := current(t, c); got != 3 {
			t.Errorf("the count is %d, want 3", got)
		}
	})
}
