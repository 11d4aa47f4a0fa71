package supervisor

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/lockfile"
	"git-dst/flows/task"
)

// Await waits for the selected deliverables to finish: all of them, or the
// first. It returns the task and the names of those with news, which no earlier
// call has returned. If nothing runs and there is none, it names them all. The
// work is never stopped.
func Await(ctx context.Context, r *repo.Repo, sel task.Selection, first bool, timeout time.Duration) (*task.Task, []string, error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fault.Deadline.Errorf("%s is still running after %s", sel.Task.ID, timeout).
			Next(next.Wait.On(string(sel.Task.ID)).Saying("to keep waiting")))
		defer cancel()
	}
	seen := readTold(r, sel.Task.ID)
	enough := func(t *task.Task) bool {
		selected := sel.Deliverables(t)
		return !slices.ContainsFunc(selected, (*task.Deliverable).Active) || first && len(seen.news(selected)) > 0
	}
	t, err := Wait(ctx, r, sel.Task.ID, enough)
	if t == nil {
		return nil, nil, err
	}
	news, stuck := seen.news(sel.Deliverables(t)), err == nil && !enough(t)
	seen.save(r, t.ID, news)
	var names []string
	for _, d := range sel.Deliverables(t) {
		if slices.Contains(news, d) || stuck && d.Active() || err == nil && len(news) == 0 {
			names = append(names, d.Name)
		}
	}
	return t, names, err
}

// told is how each deliverable of a task stood when it was last reported. Losing it only repeats news.
type told map[string]string

func toldFile(r *repo.Repo, id task.ID) string { return r.ToldFile(id) }

func readTold(r *repo.Repo, id task.ID) told {
	seen := told{}
	if data, err := os.ReadFile(toldFile(r, id)); err == nil {
		_ = json.Unmarshal(data, &seen)
	}
	return seen
}

func standing(d *task.Deliverable) string { return fmt.Sprint(d.State, len(d.Attempts)) }

// news returns those of some deliverables that have stopped since they were last reported.
func (seen told) news(some []*task.Deliverable) []*task.Deliverable {
	return slices.DeleteFunc(slices.Clone(some), func(d *task.Deliverable) bool {
		return !d.In(task.Ready, task.Failed, task.Halted, task.Cancelled) || seen[d.Name] == standing(d)
	})
}

func (seen told) save(r *repo.Repo, id task.ID, reported []*task.Deliverable) {
	for _, d := range reported {
		seen[d.Name] = standing(d)
	}
	if data, err := json.Marshal(seen); err == nil && len(reported) > 0 && os.MkdirAll(filepath.Dir(toldFile(r, id)), 0o700) == nil {
		_ = maybe.WriteFile(toldFile(r, id), data, 0o600)
	}
}

// Wait returns a task once until, which may be nil, holds of it or nothing of
// it is running. It returns the task as last seen along with any error.
func Wait(ctx context.Context, r *repo.Repo, id task.ID, until func(*task.Task) bool) (*task.Task, error) {
	changed, stop := Watch(r)
	defer stop()
	for {
		var found survey
		t, err := withTaskLocked(r, id, func(t *task.Task) error {
			found = surveyOf(r, t, t.Deliverables)
			return nil
		})
		switch {
		case err != nil, until != nil && until(t), len(found.locks) == 0 && !found.orphaned:
			return t, err
		case found.orphaned:
			if err := recoverTask(ctx, r, id, nil); err != nil {
				return t, err
			}
			continue
		}
		released, stop := lockfile.AnyReleased(ctx, found.locks...)
		select {
		case <-changed:
		case <-released.Done():
		}
		if stop(); ctx.Err() != nil {
			return t, context.Cause(ctx)
		}
	}
}
