package environment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
	"git-dst/isolate/workspace"
)

// The build cache is a series of immutable generations. Each is made by running
// checks on the user's own HEAD, so nothing that a worker wrote gets into one.
const (
	generationFile = "generation.json" // also locked, shared, by those who use it
	// A cache only grows, so after this long it is started afresh.
	cacheLife = 14 * 24 * time.Hour
	// The clock that stamps files lags by up to this much.
	clockTick = 10 * time.Millisecond
)

type generation struct {
	Head     object.ID // the tree it was warmed on
	View     object.ID // that tree's view
	Commands []string
	Withhold []string  // the rules of that view
	Owed     string    // a command that is still to run, when there is time
	Born     time.Time // when the first of its line was made
	Made     time.Time
	Settled  time.Time // from then on, no file can have the same whole second as one it was built from

	dir string
}

// generations lists the cache's directories, newest first.
func generations(r *repo.Repo) []string {
	dirs, _ := filepath.Glob(filepath.Join(r.BuildCacheDir(), "[0-9]*"))
	slices.Reverse(dirs)
	return dirs
}

// latestGeneration passes over any that may have been built from what s withholds.
func latestGeneration(r *repo.Repo, s *settings.Settings) (generation, bool) {
	for _, dir := range generations(r) {
		g := generation{dir: dir}
		data, err := os.ReadFile(filepath.Join(dir, generationFile))
		if err == nil && json.Unmarshal(data, &g) == nil && time.Since(g.Born) < cacheLife && !s.WithholdsMoreThan(g.Withhold) {
			return g, true
		}
	}
	return generation{}, false
}

func (g generation) lock() *flock.Flock {
	return flock.New(filepath.Join(g.dir, generationFile), flock.SetFlag(os.O_RDONLY))
}

// buildCache is an environment's own writable form of a generation.
type buildCache struct {
	generation
	workspace *workspace.Workspace
	outdated  []string
}

func (e *Environment) mountCache(kind workspace.Kind, readOnly bool) (sandbox.Mount, error) {
	e.cache = &buildCache{}
	layer := filepath.Join(e.repo.BuildCacheDir(), "empty")
	if err := os.MkdirAll(layer, 0o700); err != nil {
		return sandbox.Mount{}, err
	}
	if g, ok := latestGeneration(e.repo, e.settings); ok {
		lease := g.lock()
		e.released = append(e.released, func() { _ = lease.Unlock() })
		outdated, err := e.olderThan(g)
		// Files in a read-only tree cannot be touched, so there it is safest to start cold.
		if usable := err == nil && (!readOnly || len(outdated) == 0); usable && lease.RLock() == nil && exists(lease.Path()) {
			e.cache.generation, e.cache.outdated, layer = g, outdated, filepath.Join(g.dir, "files")
		}
	}
	w, err := workspace.New(kind, filepath.Join(e.scratch, "cache"), []string{layer}, e.repo.IdleCachesDir())
	if err != nil {
		return sandbox.Mount{}, err
	}
	e.cache.workspace, e.released = w, append(e.released, func() { _ = w.Release() })
	return w.Mount(toolchain.CacheDir), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// olderThan lists the files that differ from those g was built from, yet are no
// newer than g. A tool that goes by times would take its old output for theirs.
func (e *Environment) olderThan(g generation) ([]string, error) {
	changed, err := e.repo.Clone.Changed(g.View, e.view.Tree)
	return slices.DeleteFunc(changed, func(path string) bool {
		info, err := e.view.Stat(path)
		return err != nil || info.ModTime().After(g.Made) && info.ModTime().After(g.Settled)
	}), err
}

func (e *Environment) outdateCache(ctx context.Context) error {
	if e.cache == nil || len(e.cache.outdated) == 0 {
		return nil
	}
	if slices.ContainsFunc(e.cache.outdated, func(path string) bool { return strings.HasSuffix(path, ".py") }) {
		time.Sleep(time.Until(e.cache.Settled)) // bytecode records its source's time in whole seconds
	}
	var output strings.Builder
	touch := sandbox.Shell("xargs -0 touch -c --", &output)
	touch.Stdin = strings.NewReader(strings.Join(e.cache.outdated, "\x00"))
	if exit, err := e.box.Run(ctx, touch); err != nil || exit == 0 {
		return err
	}
	return errors.New("mark changed files for the build cache: " + output.String())
}

// publishCache makes what the stopped environment built for req, since began, the latest generation.
func (e *Environment) publishCache(req Request, outcome task.Outcome, began time.Time) error {
	now := time.Now()
	g := generation{Head: req.Tree, View: e.view.Tree, Withhold: e.settings.Withhold, Born: e.cache.Born, Made: now}
	g.Settled = began.Truncate(time.Second).Add(time.Second + clockTick)
	if e.cache.dir == "" {
		g.Born = now
	}
	g.Commands = slices.Compact(slices.Sorted(slices.Values(slices.Concat(req.Commands, e.cache.Commands))))
	// A check of code that is yet to be written fails on HEAD having built nothing.
	if (outcome == task.ChecksFailed || e.cache.Owed != "") && !slices.Contains(g.Commands, e.kit.Warmer) {
		g.Owed = e.kit.Warmer
	}
	draft := filepath.Join(e.scratch, "generation")
	data, err := json.Marshal(g)
	if err := errors.Join(err, e.cache.workspace.SaveAll(filepath.Join(draft, "files")), os.WriteFile(filepath.Join(draft, generationFile), data, 0o600)); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(e.repo.BuildCacheDir(), fmt.Sprintf("%020d", now.UnixNano())))
}

// trimCache removes the generations that no one uses, except the newest keep.
func trimCache(r *repo.Repo, keep int) {
	dirs := generations(r)
	for _, dir := range dirs[min(keep, len(dirs)):] {
		lock := generation{dir: dir}.lock()
		if free, err := lock.TryLock(); free || err != nil {
			_ = os.Remove(lock.Path())
			_ = workspace.RemoveAll(dir) // what is left is tried again next time
			_ = lock.Unlock()
		}
	}
}

// ClearCaches removes the build cache and the idle copies, as far as no one uses them.
func ClearCaches(r *repo.Repo) (err error) {
	trimCache(r, 0)
	for _, pool := range []string{r.IdleCachesDir(), r.IdleTreesDir()} {
		if !exists(pool) {
			continue
		}
		// Moved aside first, so that no one claims a copy that is half removed.
		aside := r.TrashFor(pool)
		err = errors.Join(err, workspace.RemoveAll(aside), os.Rename(pool, aside), workspace.RemoveAll(aside))
	}
	return err
}
