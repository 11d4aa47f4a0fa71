package relay

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// maxPause bounds one back-off, whatever a provider or a state file asks for.
const maxPause = 2 * time.Minute

// slotRetry is how often a request looks for a slot that another process holds.
const slotRetry = 50 * time.Millisecond

// Gate paces the requests to one provider. Across every process that shares
// its state file, it limits how many are in flight, and holds all back after a 429.
type Gate struct {
	file  string        // its modification time is the end of the pause
	slots chan struct{} // nil: no limit

	mu    sync.Mutex
	until time.Time
}

// NewGate returns a gate. Without a stateFile nothing is shared; with
// a concurrency of 0 it sets no limit.
func NewGate(stateFile string, concurrency int) *Gate {
	g := &Gate{file: stateFile}
	if concurrency > 0 {
		g.slots = make(chan struct{}, concurrency)
	}
	return g
}

// enter waits for a slot and for any pause to end.
func (g *Gate) enter(ctx context.Context) (leave func(), err error) {
	if leave, err = g.takeSlot(ctx); err != nil {
		return nil, err
	}
	for d := g.remaining(); d > 0; d = g.remaining() {
		if err := sleep(ctx, d); err != nil {
			leave()
			return nil, err
		}
	}
	return leave, nil
}

// takeSlot waits its turn in this process, and then for one of the lock files that all processes share.
func (g *Gate) takeSlot(ctx context.Context) (leave func(), err error) {
	if g.slots == nil {
		return func() {}, nil
	}
	select {
	case g.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if g.file == "" {
		return func() { <-g.slots }, nil
	}
	for err == nil {
		for i := range cap(g.slots) {
			lock := flock.New(fmt.Sprint(g.file, ".", i))
			if ours, err := lock.TryLock(); ours || err != nil {
				return func() { //nolint:nilerr // sharing is a courtesy here too
					_ = lock.Unlock()
					<-g.slots
				}, nil
			}
		}
		err = sleep(ctx, slotRetry)
	}
	<-g.slots
	return nil, err
}

// remaining returns how much of the pause is left.
func (g *Gate) remaining() time.Duration {
	g.mu.Lock()
	d := time.Until(g.until)
	g.mu.Unlock()
	if info, err := os.Stat(g.file); err == nil {
		// A later time is no pause of ours: the clock has been set back.
		if shared := time.Until(info.ModTime()); shared <= maxPause {
			d = max(d, shared)
		}
	}
	return d
}

// pause holds back every request for at least d.
func (g *Gate) pause(d time.Duration) {
	if d <= max(g.remaining(), 0) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.until = time.Now().Add(d)
	// Sharing is a courtesy: if it fails, the others meet their own 429.
	if g.file != "" && os.MkdirAll(filepath.Dir(g.file), 0o700) == nil && os.WriteFile(g.file, nil, 0o600) == nil {
		_ = os.Chtimes(g.file, g.until, g.until)
	}
}

// sleep waits for d and up to a quarter more, so that workers that were held
// back together do not return together.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d + rand.N(d/4+1)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
