package gate

import (
	"errors"
	"slices"
	"time"

	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
)

// state is all that a decision depends on.
type state struct {
	tasks    []*task.Task // the session's unfinished tasks, and those that closed during this request
	record   record
	since    time.Time // when this request began
	edits    []string  // the files written without a plan since then
	mayWrite bool      // the user has granted write access

	// changed lists the files in which a worker's result differs from its baseline.
	changed func(*task.Deliverable) []string
}

// load reads what the ledger says of the session since a time.
func (s *session) load(snapshot *ledger.Snapshot, since time.Time) (*state, error) {
	open, openErr := store.Open(snapshot)
	closed, closedErr := store.ClosedIn(snapshot, s.id, since)
	r, err := s.readRecord(snapshot)
	tasks := slices.DeleteFunc(append(open, closed...), func(t *task.Task) bool {
		return t.Session != s.id || t.Worktree != s.repo.Project.Worktree()
	})
	st := &state{tasks: tasks, record: r, since: since, mayWrite: s.settings.MayWrite(), changed: changedIn(s.repo.Clone)}
	return st, errors.Join(openErr, closedErr, err)
}

// current is load for the ledger as it is now.
func (s *session) current(since time.Time) (*state, error) {
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return nil, err
	}
	return s.load(snapshot, since)
}

func changedIn(c *clone.Clone) func(*task.Deliverable) []string {
	return func(d *task.Deliverable) []string {
		a := d.Result()
		if a == nil {
			return nil
		}
		files, _ := c.Changed(a.Baseline.Tree, a.Tree) // a result that has expired has changed nothing
		return files
	}
}

func (s *state) deliverables(keep func(deliverable) bool) []deliverable {
	var deliverables []deliverable
	for _, t := range s.tasks {
		for _, record := range t.Deliverables {
			if d := (deliverable{record, t}); keep(d) {
				deliverables = append(deliverables, d)
			}
		}
	}
	return deliverables
}

// solo returns what the coordinator has taken on alone during this request, if anything.
func (s *state) solo() (paths scope.Scope, claimed bool) {
	for _, c := range s.record.Claims {
		if c.Why != "" && !c.At.Before(s.since) {
			paths, claimed = append(paths, c.Scope...), true
		}
	}
	return paths, claimed
}

// planned reports whether this request has a plan, or is known to need none.
func (s *state) planned() bool {
	_, claimed := s.solo()
	return len(s.tasks) > 0 || claimed
}
