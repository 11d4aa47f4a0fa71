package task

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"git-dst/gitstate/ledger"
)

// sessionsDir says when each of a session's tasks closed, so that the gate finds
// them without searching the history.
const sessionsDir = "sessions"

// SessionFile is a sharded name for a session, whose ID may hold anything.
func SessionFile(session string) string {
	sum := sha256.Sum256([]byte(session))
	return fmt.Sprintf("%x/%x", sum[:1], sum[:12])
}

func closings(s *ledger.Snapshot, session string) (map[ID]time.Time, error) {
	closed := map[ID]time.Time{}
	if err := ReadJSON(s, sessionsDir+"/"+SessionFile(session), &closed); !errors.Is(err, fs.ErrNotExist) {
		return closed, err
	}
	return closed, nil
}

func noteClosed(tx *ledger.Tx, t *Task) error {
	if t.Session == "" {
		return nil
	}
	closed, err := closings(tx.Snapshot, t.Session)
	closed[t.ID] = t.Closed
	return errors.Join(err, WriteJSON(tx, sessionsDir+"/"+SessionFile(t.Session), closed))
}

// ClosedIn returns the tasks that closed in a session since a time, and are still closed.
func ClosedIn(s *ledger.Snapshot, session string, since time.Time) (tasks []*Task, err error) {
	closed, err := closings(s, session)
	for _, id := range slices.Sorted(maps.Keys(closed)) {
		if closed[id].Before(since) {
			continue
		}
		if t, readErr := read(s, closedPath(id)); readErr == nil {
			tasks = append(tasks, t)
		} else if !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
		}
	}
	return byAge(tasks), err
}
