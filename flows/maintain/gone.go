package maintain

import (
	"cmp"
	"context"
	"fmt"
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

// Remains is the state of a checkout that is gone.
type Remains struct {
	ID       string   `json:"id"`
	Checkout string   `json:"checkout"` // where it was
	Open     []string `json:"open"`     // the deliverables that have no verdict
	Unpushed int      `json:"unpushed_receipts"`
	Settings bool     `json:"settings"`
	Running  bool     `json:"running,omitempty"`
	Problem  string   `json:"problem,omitempty"` // why not all of it can be read
}

func remainsOf(ctx context.Context, rep *repo.Repo) Remains {
	r := Remains{ID: rep.ID(), Checkout: rep.Project.Root, Open: []string{}}
	open, openErr := openTasks(rep)
	for _, t := range open {
		for _, d := range t.Deliverables {
			if d.Open() {
				r.Open = append(r.Open, t.Ref(d))
				r.Running = r.Running || supervisor.Supervised(rep, t.ID, d.Name)
			}
		}
	}
	unpushed, err := provenance.Unpushed(ctx, rep)
	r.Unpushed = unpushed
	if err := cmp.Or(openErr, err); err != nil {
		r.Problem = err.Error()
	}
	info, err := os.Stat(rep.SettingsFile())
	r.Settings = err == nil && info.Size() > 0
	return r
}

func openTasks(r *repo.Repo) ([]*task.Task, error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return nil, err
	}
	return store.Open(s)
}

// HoldsWork reports whether removing r could lose what exists nowhere else.
func (r Remains) HoldsWork() bool { return len(r.Open) > 0 || r.Unpushed > 0 || r.Problem != "" }

// Contents says what r holds.
func (r Remains) Contents() string {
	var parts []string
	if len(r.Open) > 0 {
		parts = append(parts, "open work ("+fault.Some(r.Open)+")")
	}
	if r.Unpushed > 0 {
		parts = append(parts, fault.Count(r.Unpushed, "receipt")+" not known to be pushed")
	}
	if r.Problem != "" {
		parts = append(parts, "records that cannot be read ("+r.Problem+")")
	}
	if r.Settings {
		parts = append(parts, "your settings for it")
	}
	if len(parts) == 0 {
		return "only closed tasks"
	}
	return strings.Join(parts, ", ")
}

// Offers says what state there is of checkouts that this one replaces, and how to take it.
// Once this one has state of its own, it speaks only of work that would be lost.
func Offers(ctx context.Context, rep *repo.Repo) (offers []next.Notice) {
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	for _, old := range rep.Replaced(ctx, gone) {
		if r := remainsOf(ctx, old); r.HoldsWork() || !rep.Exists() {
			offers = append(offers, next.Notice{
				Text:    fmt.Sprintf("An earlier checkout at %s is gone, and left %s", r.Checkout, r.Contents()),
				Actions: []next.Action{next.Adopt.On().Given(r.ID).Saying("to take that over"), next.GC.On().With(next.Gone).Given(r.ID).Saying("to delete it")},
			})
		}
	}
	return offers
}

// Adoption is what Adopt did.
type Adoption struct {
	Remains
	SetAside string `json:"set_aside,omitempty"` // the state that this checkout had before
}

// Adopt gives r the state of a checkout that is gone: the named one, or else the one that r replaces.
// Nothing else does so, since the settings in it may grant access.
func Adopt(ctx context.Context, r *repo.Repo, id string) (a Adoption, err error) {
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	if id == "" {
		if id, err = onlyReplaced(r.Replaced(ctx, gone)); err != nil {
			return a, err
		}
	}
	old, err := repo.Among(gone, id)
	if err != nil {
		return a, err
	}
	if r.Exists() {
		if own := remainsOf(ctx, r); len(own.Open) > 0 {
			return a, fault.Conflict.Errorf("this checkout has open work of its own (%s); nothing was changed", fault.Some(own.Open)).
				Next(next.Do("accept, reject or cancel that"), next.Adopt.On().Given(id).Then())
		}
		a.SetAside = r.ID()
	}
	a.Remains = remainsOf(ctx, old)
	return a, r.Adopt(ctx, id)
}

func onlyReplaced(replaced []*repo.Repo) (id string, err error) {
	var choices []string
	for _, old := range replaced {
		choices = append(choices, old.ID()+" (at "+old.Project.Root+")")
	}
	switch len(replaced) {
	case 0:
		return "", fault.NotFound.Errorf("no checkout of this project is gone; one that exists, or was only moved, keeps its state").
			Next(next.GC.On().With(next.Gone, next.DryRun).Saying("to list the state of all that are gone"))
	case 1:
		return replaced[0].ID(), nil
	}
	return "", fault.BadInput.Errorf("several checkouts of this project are gone").Next(next.Do("name one: " + fault.Some(choices)))
}

// Clearance is what RemoveGone removed, or would, and what it kept.
type Clearance struct {
	Removed []Remains `json:"removed"`
	Kept    []Remains `json:"kept"`
}

// RemoveGone deletes the named state of checkouts that are gone. With no IDs it deletes all that holds no work.
func RemoveGone(ctx context.Context, ids []string, dryRun bool) (Clearance, error) {
	c := Clearance{Removed: []Remains{}, Kept: []Remains{}}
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
		switch r := remainsOf(ctx, old); {
		case named && r.Running:
			return c, fault.Conflict.Errorf("workers still run in %s; nothing was removed", r.ID).
				Next(next.Do("wait for them"), next.Adopt.On().Given(r.ID).Saying("in a clone and cancel them there"))
		case named || !r.HoldsWork():
			c.Removed, doomed = append(c.Removed, r), append(doomed, old)
		default:
			c.Kept = append(c.Kept, r)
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
