package queue

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"git-dst/flows/repo/lockfile"
)

const (
	waitSuffix = ".waiting"
	slotSuffix = ".slot"
)

// place is a place in one line, which is served first come, first served.
//
// It is two numbered files, each locked by its owner: one while it waits, one
// until it leaves. Waiting is blocking on another place's lock, so nothing
// polls, and the kernel frees the place of a process that dies.
type place struct {
	dir           string
	number        int
	waiting, slot *flock.Flock
}

// join takes the last place in the line kept in dir.
func join(dir string) (*place, error) {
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
	p := &place{dir: dir, number: int(info.Size()) + 1}
	p.waiting, p.slot = flock.New(p.file(p.number, waitSuffix)), flock.New(p.file(p.number, slotSuffix))
	if err := errors.Join(os.Truncate(counter, int64(p.number)), p.waiting.Lock(), p.slot.Lock()); err != nil {
		p.leave()
		return nil, fmt.Errorf("join the queue: %w", err)
	}
	return p, nil
}

func (p *place) file(number int, suffix string) string {
	return filepath.Join(p.dir, fmt.Sprintf("%012d%s", number, suffix))
}

// ahead returns the files with suffix of the earlier places, in order.
func (p *place) ahead(suffix string) (files []string, err error) {
	entries, err := os.ReadDir(p.dir)
	for _, entry := range entries {
		digits, ok := strings.CutSuffix(entry.Name(), suffix)
		if number, _ := strconv.Atoi(digits); ok && number < p.number {
			files = append(files, p.file(number, suffix))
		}
	}
	return files, err
}

// holders returns the slot files of the earlier places whose owners live.
func (p *place) holders() ([]string, error) {
	files, err := p.ahead(slotSuffix)
	return slices.DeleteFunc(files, func(file string) bool {
		if lockfile.Held(file) {
			return false
		}
		_ = os.Remove(strings.TrimSuffix(file, slotSuffix) + waitSuffix)
		_ = os.Remove(file)
		return true
	}), err
}

// occupied is holders for one who has yet to join the line in dir. It removes no
// file, since one that is not locked may be of a place that is just being taken.
func occupied(dir string) []string {
	last := place{dir: dir, number: math.MaxInt}
	files, _ := last.ahead(slotSuffix) // joining reports what is wrong
	return slices.DeleteFunc(files, func(file string) bool { return !lockfile.Held(file) })
}

// wait returns once every earlier place has started, and those that remain are not full.
func (p *place) wait(ctx context.Context, full func(holders []string) bool) error {
	for {
		waiting, err := p.ahead(waitSuffix)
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
		holders, err := p.holders()
		if err != nil || !full(holders) {
			return err
		}
		if err := anyReleased(ctx, holders...); err != nil {
			return err
		}
	}
}

// started lets the next place start.
func (p *place) started() { release(p.waiting) }

func (p *place) leave() {
	release(p.waiting)
	release(p.slot)
}

func release(lock *flock.Flock) {
	_ = os.Remove(lock.Path())
	_ = lock.Unlock()
}

func anyReleased(ctx context.Context, files ...string) error {
	released, stop := lockfile.AnyReleased(ctx, files...)
	defer stop()
	<-released.Done()
	return context.Cause(ctx)
}
