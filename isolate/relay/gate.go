package relay

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// maxPause bounds one back-off, whatever a provider or a state file asks for.
const maxPause = 2 * time.Minute

// Gate paces the requests to one provider. It limits how many this process
// has in flight, and after a 429 holds back those of every process that shares
// its state file.
type Gate struct {
	file  string        // its modification time is the end of the pause
	slots chan struct{} // nil: no limit

	mu    sync.Mutex
	until time.Time
}

// NewGate returns a gate. Without a stateFile its pauses are not shared; with
// a concurrency of 0 it sets no limit.
func NewGate(stateFile string, concurrency int) *Gate {
	g := &Gate{file: stateFile}
	if concurrency > 0 {
		g.slots = make(chan struct{}, concurrency)
	}
	return g
}

// enter waits for a slot and for any pause to end. Call leave if it succeeds.
func (g *Gate) enter(ctx context.Context) error {
	if g.slots != nil {
		select {
		case g.slots <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for d := g.remaining(); d > 0; d = g.remaining() {
		if err := sleep(ctx, d); err != nil {
			g.leave()
			return err
		}
	}
	return nil
}

func (g *Gate) leave() {
	if g.slots != nil {
		<-g.slots
	}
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
