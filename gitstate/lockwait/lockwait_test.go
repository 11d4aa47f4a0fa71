package lockwait

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

type lines chan string

func (l lines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func traced(t *testing.T) lines {
	before, logged := slog.Default(), make(lines, 8)
	t.Cleanup(func() { slog.SetDefault(before) })
	slog.SetDefault(slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelDebug})))
	return logged
}

func TestOnlyAWaitIsTracedAndBeforeItEnds(t *testing.T) {
	for name, take := range map[string]func(*flock.Flock) error{
		"Lock": Lock, "RLock": RLock,
		"Poll": func(lock *flock.Flock) error { return Poll(t.Context(), lock, time.Millisecond) },
	} {
		t.Run(name, func(t *testing.T) {
			logged, file := traced(t), filepath.Join(t.TempDir(), "lock")
			holder, waiter := flock.New(file), flock.New(file)
			defer waiter.Close()
			if err := Lock(holder); err != nil || len(logged) > 0 {
				t.Fatalf("a free lock: %v, and %d lines", err, len(logged))
			}
			done := make(chan error)
			go func() { done <- take(waiter) }()
			first := <-logged
			if err := errors.Join(holder.Unlock(), <-done); err != nil {
				t.Fatal(err)
			}
			if second := <-logged; !strings.Contains(first, `msg="lock wait" file=`+file) || !strings.HasSuffix(second, "ok=true\n") {
				t.Errorf("logged %s%s", first, second)
			}
			if free, _ := holder.TryLock(); free {
				t.Error("the waiter does not hold the lock")
			}
		})
	}
}

func TestPollEndsWithItsContext(t *testing.T) {
	holder := flock.New(filepath.Join(t.TempDir(), "lock"))
	defer holder.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if err := errors.Join(Lock(holder), Poll(ctx, flock.New(holder.Path()), time.Millisecond)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestWithoutATraceItOnlyLocks(t *testing.T) {
	lock := flock.New(filepath.Join(t.TempDir(), "lock"))
	plain := testing.AllocsPerRun(20, func() { _, _ = lock.Lock(), lock.Unlock() })
	if ours := testing.AllocsPerRun(20, func() { _, _ = Lock(lock), lock.Unlock() }); ours != plain {
		t.Errorf("%v allocations against %v", ours, plain)
	}
}
