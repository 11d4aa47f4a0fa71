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
	"git-dst/flows/repo"
	"git-dst/flows/repo/lockfile"
	"git-dst/flows/task"
)

// Await waits for the selected deliverables to finish: all of them, or the
// first. It returns the task and the names of those with news, which no earlier
// call has returned. If nothing runs and there is none, it names them all. The
// work is never stopped.
func Await(ctx context.Context, d *repo.Desk, sel task.Selection, first bool, timeout time.Duration) (*task.Task, []string, error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fault.Deadline.Errorf("%s is still running after %s.\nRun 'git dst wait %[1]s' to keep waiting", sel.Task.ID, timeout))
		defer cancel()
	}
	seen := readTold(d, sel.Task.ID)
	enough := func(t *task.Task) bool {
		selected := sel.Deliverables(t)
		return !slices.ContainsFunc(selected, (*task.Deliverable).Active) || first && len(seen.news(selected)) > 0
	}
	t, err := Wait(ctx, d, sel.Task.ID, enough)
	if t == nil {
		return nil, nil, err
	}
	news, stuck := seen.news(sel.Deliverables(t)), err == nil && !enough(t)
	seen.save(d, t.ID, news)
	var names []string
	for _, work := range sel.Deliverables(t) {
		if slices.Contains(news, work) || stuck && work.Active() || err == nil && len(news) == 0 {
			names = append(names, work.Name)
		}
	}
	return t, names, err
}

// told is how each deliverable of a task stood when it was last reported. Losing it only repeats news.
type told map[string]string

func toldFile(d *repo.Desk, id task.ID) string { return d.MemoPath("told", string(id)) }

func readTold(d *repo.Desk, id task.ID) told {
	seen := told{}
	if data, err := os.ReadFile(toldFile(d, id)); err == nil {
		_ = json.Unmarshal(data, &seen)
	}
	return seen
}

func standing(work *task.Deliverable) string { return fmt.Sprint(work.State, len(work.Attempts)) }

// news returns those of some deliverables that have stopped since they were last reported.
func (seen told) news(some []*task.Deliverable) []*task.Deliverable {
	return slices.DeleteFunc(slices.Clone(some), func(work *task.Deliverable) bool {
		return !work.In(task.Ready, task.Failed, task.Halted, task.Cancelled) || seen[work.Name] == standing(work)
	})
}

func (seen told) save(d *repo.Desk, id task.ID, reported []*task.Deliverable) {
	for _, work := range reported {
		seen[work.Name] = standing(work)
	}
	if data, err := json.Marshal(seen); err == nil && len(reported) > 0 && os.MkdirAll(filepath.Dir(toldFile(d, id)), 0o700) == nil {
		_ = maybe.WriteFile(toldFile(d, id), data, 0o600)
	}
}

// Wait returns a task once until, which may be nil, holds of it or nothing of
// it is running. It returns the task as last seen along with any error.
func Wait(ctx context.Context, d *repo.Desk, id task.ID, until func(*task.Task) bool) (*task.Task, error) {
	changed, stop := Watch(d)
	defer stop()
	for {
		var found survey
		t, err := atRest(d, id, func(t *task.Task) error {
			found = surveyOf(d, t, t.Deliverables)
			return nil
		})
		switch {
		case err != nil, until != nil && until(t), len(found.locks) == 0 && !found.orphaned:
			return t, err
		case found.orphaned:
			if err := recoverTask(ctx, d, id, nil); err != nil {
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
