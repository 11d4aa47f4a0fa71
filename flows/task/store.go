package task

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/plan"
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

func openPath(id ID) string   { return openDir + "/" + string(id) }
func closedPath(id ID) string { return ClosedDir + "/" + string(id[:2]) + "/" + string(id) }

// WorktreeFile is the name of a work tree's file in a directory of the ledger.
func WorktreeFile(worktree string) string {
	if worktree == "" {
		return "main"
	}
	return "linked-" + worktree
}

// Load returns a task.
func Load(s *ledger.Snapshot, id ID) (*Task, error) {
	if len(id) == idLength {
		for _, dir := range []string{openPath(id), closedPath(id)} {
			if t, err := read(s, dir); !errors.Is(err, fs.ErrNotExist) {
				return t, err
			}
		}
	}
	return nil, noSuchTask(string(id))
}

func noSuchTask(id string) error {
	return fault.NotFound.Errorf("no task %q in this project.\nRun 'git dst status --all' to list them", id)
}

func read(s *ledger.Snapshot, dir string) (*Task, error) {
	t := new(Task)
	if err := ReadJSON(s, dir+stateFile, t); err != nil {
		return nil, err
	}
	var planned []plan.Deliverable
	if err := ReadJSON(s, dir+planFile, &planned); err != nil {
		return nil, err
	}
	if len(planned) != len(t.Deliverables) || len(planned) == 0 {
		return nil, fmt.Errorf("ledger record %s is damaged: its plan and state disagree", dir)
	}
	if string(t.ID) != path.Base(dir) || slices.ContainsFunc(t.Deliverables, hollow) {
		return nil, fmt.Errorf("ledger record %s is damaged: parts of it are missing", dir)
	}
	for i, d := range t.Deliverables {
		d.Plan = planned[i]
	}
	return t, nil
}

// hollow reports whether d, though valid JSON, lacks what every reader relies on.
func hollow(d *Deliverable) bool {
	return d == nil || d.Name == "" || d.State == "" || slices.Contains(d.Attempts, nil) || d.State == Running && len(d.Attempts) == 0
}

// ReadJSON decodes a file of the ledger. If there is none, the error is fs.ErrNotExist.
func ReadJSON(s *ledger.Snapshot, path string, into any) error {
	data, err := s.Get(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("ledger record %s is damaged: %w", path, err)
	}
	return nil
}

// WriteJSON encodes a file of the ledger, indented so that its history reads well.
func WriteJSON(tx *ledger.Tx, path string, value any) error {
	data, err := json.MarshalIndent(value, "", "\t")
	tx.Put(path, append(data, '\n'))
	return err
}

// Open returns the open tasks, oldest first. A damaged record hides no other:
// the rest are returned along with the error.
func Open(s *ledger.Snapshot) ([]*Task, error) { return readAll(s, openDir) }

// Closed returns the closed tasks, as Open does the open ones.
func Closed(s *ledger.Snapshot) ([]*Task, error) {
	shards, err := s.List(ClosedDir)
	var tasks []*Task
	for _, shard := range shards {
		more, shardErr := readAll(s, ClosedDir+"/"+shard)
		tasks, err = append(tasks, more...), errors.Join(err, shardErr)
	}
	return byAge(tasks), err
}

func readAll(s *ledger.Snapshot, dir string) ([]*Task, error) {
	names, err := s.List(dir)
	var tasks []*Task
	for _, name := range names {
		if t, readErr := read(s, dir+"/"+name); readErr == nil {
			tasks = append(tasks, t)
		} else {
			err = errors.Join(err, readErr)
		}
	}
	return byAge(tasks), err
}

func byAge(tasks []*Task) []*Task {
	slices.SortFunc(tasks, func(a, b *Task) int { return a.Created.Compare(b.Created) })
	return tasks
}

// Create gives t an ID and saves it as its work tree's latest task.
func Create(tx *ledger.Tx, t *Task) error {
	for t.ID == "" {
		id := newID()
		taken, err := matching(tx.Snapshot, string(id))
		if err != nil {
			return err
		}
		if len(taken) == 0 {
			t.ID = id
		}
	}
	t.Created = time.Now().UTC()
	tx.Put(latestDir+"/"+WorktreeFile(t.Worktree), []byte(t.ID+"\n"))
	return Save(tx, t)
}

// Save writes t, closing or reopening it as its deliverables now stand.
func Save(tx *ledger.Tx, t *Task) error {
	if err := conclude(tx, t); err != nil {
		return err
	}
	dir := openPath(t.ID)
	switch finished := t.finished(); {
	case finished:
		if t.Closed.IsZero() {
			t.Closed = time.Now().UTC()
			if err := errors.Join(noteClosed(tx, t), recordClosing(tx, t)); err != nil {
				return err
			}
		}
		if err := noteRefused(tx, t); err != nil {
			return err
		}
		tx.Delete(dir)
		dir = closedPath(t.ID)
	case !t.Closed.IsZero():
		t.Closed = time.Time{}
		tx.Delete(closedPath(t.ID))
	}
	planned := make([]plan.Deliverable, len(t.Deliverables))
	for i, d := range t.Deliverables {
		planned[i] = d.Plan
	}
	return errors.Join(WriteJSON(tx, dir+stateFile, t), WriteJSON(tx, dir+planFile, planned))
}

// Update applies change to a task in one transaction, and returns the task as saved.
func Update(l *ledger.Ledger, id ID, change func(*ledger.Tx, *Task) error) (t *Task, err error) {
	err = l.Update(func(tx *ledger.Tx) (err error) {
		if t, err = Load(tx.Snapshot, id); err != nil {
			return err
		}
		if err := change(tx, t); err != nil {
			return err
		}
		return Save(tx, t)
	})
	return t, err
}

// Current returns a task as it is now.
func Current(l *ledger.Ledger, id ID) (*Task, error) {
	s, err := l.Read()
	if err != nil {
		return nil, err
	}
	return Load(s, id)
}

// matching returns the IDs that start with prefix, of at least two digits.
func matching(s *ledger.Snapshot, prefix string) (ids []ID, err error) {
	for _, dir := range []string{openDir, ClosedDir + "/" + prefix[:2]} {
		names, err := s.List(dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if strings.HasPrefix(name, prefix) {
				ids = append(ids, ID(name))
			}
		}
	}
	return ids, nil
}
