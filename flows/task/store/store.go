// Package store keeps tasks in the ledger: where each is, how it is found by name,
// and what must change with it in the same transaction.
package store

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/gitstate/ledger"
)

// The ledger's layout. Closed tasks are sharded, so that no cost grows with history.
const (
	openDir   = "open"   // open/ID/
	ClosedDir = "closed" // closed/ID[:2]/ID/
	latestDir = "latest" // a file for each work tree

	stateFile = "/task.json"
	planFile  = "/plan.json"
)

func openPath(id task.ID) string   { return openDir + "/" + string(id) }
func closedPath(id task.ID) string { return ClosedDir + "/" + string(id[:2]) + "/" + string(id) }

// WorktreeFile is the name of a work tree's file in a directory of the ledger.
func WorktreeFile(worktree string) string {
	if worktree == "" {
		return "main"
	}
	return "linked-" + worktree
}

// Load returns a task.
func Load(s *ledger.Snapshot, id task.ID) (*task.Task, error) {
	if len(id) == task.IDLength {
		for _, dir := range []string{openPath(id), closedPath(id)} {
			if t, err := read(s, dir); !errors.Is(err, fs.ErrNotExist) {
				return t, err
			}
		}
	}
	return nil, noSuchTask(string(id))
}

func noSuchTask(id string) error {
	return fault.NotFound.Errorf("no task %q in this project", id).Next(next.Status.On().With(next.All).Saying("to list them"))
}

func read(s *ledger.Snapshot, dir string) (*task.Task, error) {
	t, err := decode(s, dir)
	if errors.Is(err, ledger.ErrDamaged) {
		id := path.Base(dir)
		err = fault.WithNext(err, next.GC.On(id).Saying("to forget that task; its results stay in the clone, under "+task.ResultRefs+id))
	}
	return t, err
}

func decode(s *ledger.Snapshot, dir string) (*task.Task, error) {
	t, planned := new(task.Task), []plan.Deliverable(nil)
	if err := s.ReadJSON(dir+stateFile, t); err != nil {
		return nil, err
	}
	if err := s.ReadJSON(dir+planFile, &planned); err != nil {
		return nil, err
	}
	if names, err := s.List(dir); err != nil || len(names) == 0 {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	if len(planned) != len(t.Deliverables) || len(planned) == 0 {
		return nil, ledger.Damaged(dir, errors.New("its plan and state disagree"))
	}
	if string(t.ID) != path.Base(dir) || slices.ContainsFunc(t.Deliverables, hollow) {
		return nil, ledger.Damaged(dir, errors.New("parts of it are missing"))
	}
	for i, d := range t.Deliverables {
		d.Plan = planned[i]
	}
	return t, nil
}

// hollow reports whether d, though valid JSON, lacks what every reader relies on.
func hollow(d *task.Deliverable) bool {
	return d == nil || d.Name == "" || d.State == "" || slices.Contains(d.Attempts, nil) || d.State == task.Running && len(d.Attempts) == 0
}

// Open returns the open tasks, oldest first. A damaged record hides no other:
// the rest are returned along with the error.
func Open(s *ledger.Snapshot) ([]*task.Task, error) { return readAll(s, openDir) }

// OpenIn returns a work tree's open tasks, oldest first, and passes over damaged ones.
func OpenIn(s *ledger.Snapshot, worktree string) []*task.Task {
	open, _ := Open(s) // 'status' reports the damage
	return slices.DeleteFunc(open, func(t *task.Task) bool { return t.Worktree != worktree })
}

// Closed returns the closed tasks, as Open does the open ones.
func Closed(s *ledger.Snapshot) ([]*task.Task, error) {
	shards, err := s.List(ClosedDir)
	var tasks []*task.Task
	for _, shard := range shards {
		more, shardErr := readAll(s, ClosedDir+"/"+shard)
		tasks, err = append(tasks, more...), errors.Join(err, shardErr)
	}
	return byAge(tasks), err
}

func readAll(s *ledger.Snapshot, dir string) ([]*task.Task, error) {
	names, err := s.List(dir)
	var tasks []*task.Task
	for _, name := range names {
		if t, readErr := read(s, dir+"/"+name); readErr == nil {
			tasks = append(tasks, t)
		} else {
			err = errors.Join(err, readErr)
		}
	}
	return byAge(tasks), err
}

func byAge(tasks []*task.Task) []*task.Task {
	slices.SortFunc(tasks, func(a, b *task.Task) int { return a.Created.Compare(b.Created) })
	return tasks
}

// Current returns a task as it is now.
func Current(l *ledger.Ledger, id task.ID) (*task.Task, error) {
	s, err := l.Read()
	if err != nil {
		return nil, err
	}
	return Load(s, id)
}

// matching returns the IDs that prefix abbreviates.
func matching(s *ledger.Snapshot, prefix string) (ids []task.ID, err error) {
	if !LooksLikeID(prefix) {
		return nil, nil
	}
	for _, dir := range []string{openDir, ClosedDir + "/" + prefix[:2]} {
		names, err := s.List(dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if strings.HasPrefix(name, prefix) {
				ids = append(ids, task.ID(name))
			}
		}
	}
	return ids, nil
}
