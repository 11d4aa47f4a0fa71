package maintain

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/delegate"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/flows/task/store"
	"git-dst/gitstate/lockwait"
	"git-dst/isolate/workspace"
)

const (
	// resultLife is how long results and logs are kept after their task closes.
	resultLife = 30 * 24 * time.Hour
)

// Options say how much Collect removes.
type Options struct {
	DryRun bool
	Auto   bool // do only what is due, leave the caches, and give way to another collection
}

// Collection is what Collect removed, or would.
type Collection struct {
	Expired   []string `json:"expired"`             // attempts whose results and logs went
	Kept      []string `json:"kept"`                // attempts whose workspaces stay until they are named
	Cancelled []string `json:"cancelled,omitempty"` // deliverables that were still open
	Forgotten task.ID  `json:"forgotten,omitempty"` // a task whose record was damaged
	Gone      int      `json:"gone,omitempty"`      // how many checkouts are gone and have left state, which is not touched
}

// Collect removes what is disposable, or finished and old, and packs the clone.
func Collect(ctx context.Context, r *repo.Repo, o Options) (c Collection, err error) {
	if !o.Auto {
		c.Gone = countGone()
	}
	if !r.Exists() {
		return c, nil
	}
	lock := flock.New(r.GCLock())
	defer func() { _ = lock.Unlock() }()
	if ours, err := lock.TryLock(); err != nil || !ours && o.Auto {
		return c, err
	} else if err := lockwait.Lock(lock); err != nil {
		return c, err
	}
	var refs []string
	thorough := !o.Auto || delegate.PruningDue(r)
	if thorough {
		if refs, err = c.expired(ctx, r); err != nil {
			return c, err
		}
	}
	leftovers := c.leftovers(r)
	if o.DryRun {
		return c, nil
	}
	err = errors.Join(touch(lock.Path()), r.Clone.DeleteRefs(ctx, refs), environment.Sweep(r))
	for _, dir := range leftovers {
		err = errors.Join(err, workspace.RemoveAll(dir))
	}
	if !o.Auto {
		err = errors.Join(err, r.Views().Clear(), environment.ClearCaches(r))
	}
	prune := thorough && !supervisor.AnySupervised(r)
	err = errors.Join(err, r.Views().DropRefs(ctx), r.Clone.Pack(ctx, prune, store.ClosedDir, store.TimelineDir, routingstore.ColdDir))
	if err == nil && prune {
		_ = os.RemoveAll(r.MemosDir()) // one may be being written
		err = touch(r.PrunedFile())
	}
	return c, err
}

// expired lists the refs of the tasks that closed long ago.
func (c *Collection) expired(ctx context.Context, r *repo.Repo) (refs []string, err error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return nil, err
	}
	old := map[string]bool{}
	for _, prefix := range []string{task.ResultRefs, task.LogRefs, task.AcceptedRefs} {
		found, err := r.Clone.Refs(ctx, prefix)
		if err != nil {
			return nil, err
		}
		for _, ref := range found {
			path := strings.TrimPrefix(ref, prefix)
			id, _, _ := strings.Cut(path, "/")
			if _, known := old[id]; !known {
				t, err := store.Load(s, task.ID(id)) // what cannot be read is kept
				old[id] = err == nil && !t.Closed.IsZero() && time.Since(t.Closed) > resultLife
			}
			if !old[id] {
				continue
			}
			if refs = append(refs, ref); prefix == task.ResultRefs {
				c.Expired = append(c.Expired, path)
			}
		}
	}
	return refs, nil
}

// leftovers lists the directories that nothing needs: caches from before a
// restart, drafts of dead processes, and workspaces whose work is captured.
func (c *Collection) leftovers(r *repo.Repo) (dirs []string) {
	dirs = append(r.OldCaches(), r.Clone.Litter()...)
	for _, at := range transcript.Dirs(r) {
		t, err := store.Current(r.Ledger, at.Task)
		if err != nil || t.Get(at.Name) == nil || at.N > len(t.Get(at.Name).Attempts) {
			continue // not ours to judge
		}
		switch a := t.Get(at.Name).Attempts[at.N-1]; {
		case a.Kept != "":
			c.Kept = append(c.Kept, task.Path(at.Task, at.Name, at.N))
		case !a.Ended.IsZero() && !supervisor.Supervised(r, at.Task, at.Name):
			dirs = append(dirs, transcript.Dir(r, at.Task, at.Name, at.N))
		}
	}
	return dirs
}

func touch(file string) error { return os.WriteFile(file, nil, 0o600) }
