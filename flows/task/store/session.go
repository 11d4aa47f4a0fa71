package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

const (
	// closingsDir says when each of a session's tasks closed, so that the gate
	// finds them without searching the history.
	closingsDir = "sessions"
	// sessionLife is how long the ledger's tip remembers an idle session.
	sessionLife = 30 * 24 * time.Hour
)

// sessionFile is what a directory of the ledger holds for one session.
type sessionFile struct {
	Updated time.Time `json:"updated"`
	Facts   any       `json:"facts"`
}

// SessionName is a file name for a session, whose ID may hold anything.
func SessionName(session string) string {
	sum := sha256.Sum256([]byte(session))
	return hex.EncodeToString(sum[:12])
}

func sessionPath(dir, session string) string {
	name := SessionName(session)
	return path.Join(dir, name[:2], name)
}

// ReadSession decodes what dir holds for a session, if anything.
func ReadSession(s *ledger.Snapshot, dir, session string, facts any) error {
	return s.ReadJSON(sessionPath(dir, session), &sessionFile{Facts: facts})
}

// WriteSession replaces what dir holds for a session, and forgets its expired neighbours.
func WriteSession(tx *ledger.Tx, dir, session string, facts any) error {
	file := sessionPath(dir, session)
	names, err := tx.List(path.Dir(file))
	for _, name := range names {
		var other sessionFile
		if neighbour := path.Join(path.Dir(file), name); tx.ReadJSON(neighbour, &other) == nil && time.Since(other.Updated) > sessionLife {
			tx.Delete(neighbour)
		}
	}
	return errors.Join(err, tx.WriteJSON(file, sessionFile{time.Now().UTC(), facts}))
}

func noteClosed(tx *ledger.Tx, t *task.Task) error {
	if t.Session == "" {
		return nil
	}
	closed := map[task.ID]time.Time{}
	err := ReadSession(tx.Snapshot, closingsDir, t.Session, &closed)
	closed[t.ID] = t.Closed
	return errors.Join(err, WriteSession(tx, closingsDir, t.Session, closed))
}

// ClosedIn returns the tasks that closed in a session since a time, and are still closed.
func ClosedIn(s *ledger.Snapshot, session string, since time.Time) (tasks []*task.Task, err error) {
	var closed map[task.ID]time.Time
	err = ReadSession(s, closingsDir, session, &closed)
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
