package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"git-dst/flows/task/store"
)

// notes is a disposable file that one hook leaves for the next.
type notes string

// read reports whether there are such notes.
func (n notes) read(into any) bool {
	data, err := os.ReadFile(string(n))
	return err == nil && json.Unmarshal(data, into) == nil
}

// write replaces the notes at once, but does not wait for the disk.
func (n notes) write(value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(string(n)), 0o700); err != nil {
		return err
	}
	draft := string(n) + "." + strconv.Itoa(os.Getpid())
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, string(n))
}

func (n notes) remove() { _ = os.Remove(string(n)) } // if they stay, prune takes them

// prune removes the old notes beside n.
func (n notes) prune() {
	const life = 7 * 24 * time.Hour
	dir := filepath.Dir(string(n))
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			notes(filepath.Join(dir, entry.Name())).remove()
		}
	}
}

// The kinds of notes that a session has.
const (
	turnNotes       = "turn"
	snapshotNotes   = "snapshot"
	reportedNotes   = "reported"
	inspectionNotes = "inspection"
)

func (s *session) notes(kind string) notes {
	return notes(filepath.Join(s.repo.SessionsDir(), store.SessionName(s.id)+"."+kind))
}
