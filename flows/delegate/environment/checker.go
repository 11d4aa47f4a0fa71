package environment

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
)

// fillingPatience is how long a check waits for a cold cache. On HEAD it may be the very one that hangs.
const fillingPatience = 10 * time.Second

// Checker checks results for one process. It warms the build cache while
// workers work, and runs a failed check on each baseline at most once.
type Checker struct {
	repo   *repo.Repo
	ctx    context.Context // the lifetime of the warming
	cancel context.CancelFunc
	active sync.WaitGroup

	mu      sync.Mutex
	filling chan struct{} // closed when a cold cache is ready; nil if none is being filled
	known   map[string]func() task.Outcome
}

// NewChecker returns a Checker, which must be closed.
func NewChecker(ctx context.Context, r *repo.Repo) *Checker {
	c := &Checker{repo: r, known: map[string]func() task.Outcome{}}
	c.ctx, c.cancel = context.WithCancel(ctx)
	return c
}

// Close abandons any warming.
func (c *Checker) Close() {
	c.cancel()
	c.active.Wait()
}

// Warm starts to run commands on head, the tree of the user's own HEAD, unless
// the build cache has their output already or is being warmed.
func (c *Checker) Warm(s *settings.Settings, head object.ID, commands []string) {
	g, _ := latestGeneration(c.repo, s)
	cold := slices.ContainsFunc(commands, func(command string) bool { return !slices.Contains(g.Commands, command) })
	current := !cold && g.Head == head
	if len(commands) == 0 || current && g.Owed == "" || os.MkdirAll(c.repo.BuildCacheDir(), 0o700) != nil {
		return
	}
	lock := flock.New(filepath.Join(c.repo.BuildCacheDir(), "lock"))
	if ours, _ := lock.TryLock(); !ours {
		return
	}
	done := make(chan struct{})
	if cold { // then the same work would only be done again, so Check waits for it
		c.mu.Lock()
		c.filling = done
		c.mu.Unlock()
	}
	c.active.Go(func() {
		defer func() { _ = lock.Unlock() }()
		if !current {
			_ = c.warm(s, Request{Tree: head, Commands: commands}) // a cold cache is only slower
		}
		close(done)
		if g, _ := latestGeneration(c.repo, s); g.Owed != "" {
			_ = c.warm(s, Request{Tree: head, Commands: []string{g.Owed}})
		}
		trimCache(c.repo, 1)
	})
}

func (c *Checker) warm(s *settings.Settings, req Request) error {
	e, err := Open(c.ctx, c.repo, s, req)
	if err != nil {
		return err
	}
	defer e.Close()
	began := time.Now()
	checks, _, err := e.check(c.ctx, req)
	if err != nil || e.cache == nil {
		return err
	}
	for _, run := range checks.Runs {
		c.outcomeOn(req.Tree, run.Command, func() task.Outcome { return (&task.Checks{Runs: []task.CheckRun{run}}).Outcome() })
	}
	e.Stop()
	return e.publishCache(req, checks.Outcome(), began)
}

// Check is the function Check. If a command fails it also finds out how it fares on baseline.
func (c *Checker) Check(ctx context.Context, s *settings.Settings, req Request, baseline object.ID) (*task.Checks, []byte, error) {
	c.mu.Lock()
	filling := c.filling
	c.mu.Unlock()
	if filling != nil {
		select {
		case <-filling:
		case <-time.After(fillingPatience):
		case <-ctx.Done():
		}
	}
	checks, output, err := Check(ctx, c.repo, s, req)
	if err != nil || checks.Outcome() != task.ChecksFailed || checks.FirstFailure().Error != "" {
		return checks, output, err
	}
	failure := checks.FirstFailure()
	failure.Baseline = c.outcomeOn(baseline, failure.Command, func() task.Outcome {
		if baseline == req.Tree {
			return task.ChecksFailed
		}
		// Earlier commands may set the stage for the one that failed.
		upTo := req.Commands[:slices.Index(req.Commands, failure.Command)+1]
		there, _, err := Check(ctx, c.repo, s, Request{Tree: baseline, Known: req.Known, Commands: upTo})
		if err != nil || len(there.Runs) < len(upTo) {
			return task.Unchecked
		}
		return (&task.Checks{Runs: there.Runs[len(upTo)-1:]}).Outcome()
	})()
	return checks, output, nil
}

// outcomeOn returns the function that answers for a command on a tree: the first one given.
func (c *Checker) outcomeOn(tree object.ID, command string, find func() task.Outcome) func() task.Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := fmt.Sprint(tree, " ", command)
	if c.known[key] == nil {
		c.known[key] = sync.OnceValue(find)
	}
	return c.known[key]
}
