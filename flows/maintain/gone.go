package maintain

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/isolate/workspace"
)

// LeftState describes the state that a deleted checkout has left behind.
type LeftState struct {
	ID       string   `json:"id"`
	Checkout string   `json:"checkout"` // where it was
	Open     []string `json:"open"`     // the deliverables that have no verdict
	Unpushed int      `json:"unpushed_receipts"`
	Settings bool     `json:"settings"`
	Running  bool     `json:"running,omitempty"`
	Problem  string   `json:"problem,omitempty"` // why not all of it can be read
}

func leftStateOf(ctx context.Context, r *repo.Repo) LeftState {
	state := LeftState{ID: r.ID(), Checkout: r.Project.Root, Open: []string{}}
	open, openErr := openTasks(r)
	for _, t := range open {
		for _, d := range t.Deliverables {
			if d.Open() {
				state.Open = append(state.Open, t.Ref(d))
				state.Running = state.Running || supervisor.Supervised(r, t.ID, d.Name)
			}
		}
	}
	unpushed, err := provenance.Unpushed(ctx, r)
	state.Unpushed = unpushed
	if err := cmp.Or(openErr, err); err != nil {
		state.Problem = err.Error()
	}
	info, err := os.Stat(r.SettingsFile())
	state.Settings = err == nil && info.Size() > 0
	return state
}

func openTasks(r *repo.Repo) ([]*task.Task, error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return nil, err
	}
	return store.Open(s)
}

// HoldsWork reports whether removing s could lose what exists nowhere else.
func (s LeftState) HoldsWork() bool { return len(s.Open) > 0 || s.Unpushed > 0 || s.Problem != "" }

// Contents says what s holds.
func (s LeftState) Contents() string {
	var parts []string
	if len(s.Open) > 0 {
		parts = append(parts, "open work ("+fault.Some(s.Open)+")")
	}
	if s.Unpushed > 0 {
		parts = append(parts, fault.Count(s.Unpushed, "receipt")+" not known to be pushed")
	}
	if s.Problem != "" {
		parts = append(parts, "records that cannot be read ("+s.Problem+")")
	}
	if s.Settings {
		parts = append(parts, "your settings for it")
	}
	if len(parts) == 0 {
		return "only closed tasks"
	}
	return strings.Join(parts, ", ")
}

// Removal is what RemoveGone removed, or would, and what it kept.
type Removal struct {
	Removed []LeftState `json:"removed"`
	Kept    []LeftState `json:"kept"`
}

// RemoveGone deletes the named state of checkouts that are gone. With no IDs it deletes all that holds no work.
func RemoveGone(ctx context.Context, ids []string, dryRun bool) (Removal, error) {
	c := Removal{Removed: []LeftState{}, Kept: []LeftState{}}
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	for _, id := range ids {
		if _, err := repo.Among(gone, id); err != nil {
			return c, err
		}
	}
	var doomed []*repo.Repo
	for _, old := range gone {
		named := slices.Contains(ids, old.ID())
		if len(ids) > 0 && !named {
			continue
		}
		switch state := leftStateOf(ctx, old); {
		case named && state.Running:
			return c, fault.Conflict.Errorf("workers still run in %s; nothing was removed", state.ID).
				Next(next.Do("wait for them"), next.Adopt.On().Given(state.ID).Saying("in a clone and cancel them there"))
		case named || !state.HoldsWork():
			c.Removed, doomed = append(c.Removed, state), append(doomed, old)
		default:
			c.Kept = append(c.Kept, state)
		}
	}
	if dryRun {
		return c, nil
	}
	for _, old := range doomed {
		if err := repo.Discard(old.ID(), workspace.RemoveAll); err != nil {
			return c, err
		}
		_ = os.RemoveAll(supervisor.QueueDir(old)) // it is only a counter
	}
	return c, nil
}

func countGone() int {
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	return len(gone)
}
