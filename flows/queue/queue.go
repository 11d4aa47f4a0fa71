// Package queue hands out worker slots first come, first served, across all of
// a user's processes and projects.
//
// A ticket is two numbered files, each locked by its owner: one while it waits,
// one until it leaves. Waiting is blocking on another ticket's lock, so nothing
// polls, and the kernel frees the place of a process that dies.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/fault"
	"git-dst/flows/lockfile"
)

const (
	waitSuffix = ".waiting"
	slotSuffix = ".slot"
)

// Ticket is a place in the queue, and then a slot.
type Ticket struct {
	dir           string
	number        int
	waiting, slot *flock.Flock
}

// Join takes the last place in the queue kept in dir.
func Join(dir string) (*Ticket, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	counter := filepath.Join(dir, "counter")
	lock := flock.New(counter)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Unlock() }()
	// The counter is its file's size: changed in one step, and never going back while a holder lives.
	info, err := os.Stat(counter)
	if err != nil {
		return nil, err
	}
	t := &Ticket{dir: dir, number: int(info.Size()) + 1}
	t.waiting, t.slot = flock.New(t.file(t.number, waitSuffix)), flock.New(t.file(t.number, slotSuffix))
	if err := errors.Join(os.Truncate(counter, int64(t.number)), t.waiting.Lock(), t.slot.Lock()); err != nil {
		t.Leave()
		return nil, fmt.Errorf("join the queue: %w", err)
	}
	return t, nil
}

func (t *Ticket) file(number int, suffix string) string {
	return filepath.Join(t.dir, fmt.Sprintf("%012d%s", number, suffix))
}

// ahead returns the files with suffix of the earlier tickets, in order.
func (t *Ticket) ahead(suffix string) (files []string, err error) {
	entries, err := os.ReadDir(t.dir)
	for _, entry := range entries {
		digits, ok := strings.CutSuffix(entry.Name(), suffix)
		if number, _ := strconv.Atoi(digits); ok && number < t.number {
			files = append(files, t.file(number, suffix))
		}
	}
	return files, err
}

// holders returns the slot files of the earlier tickets whose owners live.
func (t *Ticket) holders() ([]string, error) {
	files, err := t.ahead(slotSuffix)
	return slices.DeleteFunc(files, func(file string) bool {
		if lockfile.Held(file) {
			return false
		}
		_ = os.Remove(strings.TrimSuffix(file, slotSuffix) + waitSuffix)
		_ = os.Remove(file)
		return true
	}), err
}

// Free reports whether Wait would return at once.
func (t *Ticket) Free(slots int) bool {
	waiting, err := t.ahead(waitSuffix)
	if err != nil || len(waiting) > 0 {
		return false
	}
	holders, err := t.holders()
	return err == nil && len(holders) < slots
}

// Try is Wait, but fails if no slot is free, or an earlier ticket is waiting for one.
func (t *Ticket) Try(ctx context.Context, slots int) error {
	const patience = time.Second // for earlier tickets that are just starting
	full := fault.NoCapacity.Errorf("no worker slot is free, or others are queued (max_workers is %d).\nRun it without --no-wait to queue", slots)
	if holders, err := t.holders(); err != nil || len(holders) >= slots {
		return cmp.Or(err, full)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, full)
	defer cancel()
	return t.Wait(ctx, slots)
}

// Wait returns once every earlier ticket has started and fewer than slots of them remain.
func (t *Ticket) Wait(ctx context.Context, slots int) error {
	for {
		waiting, err := t.ahead(waitSuffix)
		if err != nil {
			return err
		}
		if len(waiting) == 0 {
			break
		}
		// Each waits for the nearest, so that a start wakes only the next in line.
		nearest := waiting[len(waiting)-1]
		if err := anyReleased(ctx, nearest); err != nil {
			return err
		}
		_ = os.Remove(nearest) // still there only if its owner died
	}
	for {
		holders, err := t.holders()
		if err != nil || len(holders) < slots {
			return err
		}
		if err := anyReleased(ctx, holders...); err != nil {
			return err
		}
	}
}

// Started lets the next ticket start.
func (t *Ticket) Started() { release(t.waiting) }

// Leave gives up the place or the slot.
func (t *Ticket) Leave() {
	release(t.waiting)
	release(t.slot)
}

func release(lock *flock.Flock) {
	_ = os.Remove(lock.Path())
	_ = lock.Unlock()
}

func anyReleased(ctx context.Context, files ...string) error {
	cases := []reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())}}
	for _, file := range files {
		cases = append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(lockfile.Released(file))})
	}
	reflect.Select(cases)
	return context.Cause(ctx)
}
