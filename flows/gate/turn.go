package gate

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"git-dst/flows/agent"
	"git-dst/flows/desk"
	"git-dst/flows/task"
)

// turn is a session's notes on the request in hand. They are a cache: every prompt
// rewrites them, and without them the gate only asks less.
type turn struct {
	Began time.Time
	Root  string    // the work tree in which it began
	Tree  *snapshot // nil between Stop and the next prompt

	NoSandbox   bool
	Reminded    []string
	Blocked     bool     // Stop has sent the agent back during this request
	Reported    string   // what Stop last found; it is not raised twice
	Unexplained []string // changes that Stop reported

	Meter *meter
}

// since is when the request began. Where no prompt was seen, an hour stands for it.
func (t turn) since() time.Time {
	if t.Began.IsZero() {
		return time.Now().Add(-time.Hour)
	}
	return t.Began
}

func notesDir(d *desk.Desk) string { return d.CachePath("sessions") }

func notesFile(d *desk.Desk, id string) string {
	return filepath.Join(notesDir(d), path.Base(task.SessionFile(id)))
}

func readNotes(file string, into any) bool {
	data, err := os.ReadFile(file)
	return err == nil && json.Unmarshal(data, into) == nil
}

// writeNotes replaces a file at once, but does not wait for the disk.
func writeNotes(file string, notes any) error {
	data, err := json.Marshal(notes)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft := file + "." + strconv.Itoa(os.Getpid())
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, file)
}

func (s *session) readTurn() (t turn) {
	if !readNotes(notesFile(s.desk, s.id), &t) {
		return turn{}
	}
	return t
}

func (s *session) writeTurn(t turn) error { return writeNotes(notesFile(s.desk, s.id), t) }

func pruneNotes(d *desk.Desk) {
	const life = 7 * 24 * time.Hour
	entries, _ := os.ReadDir(notesDir(d)) // there may be none yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.Remove(filepath.Join(notesDir(d), entry.Name())) // the next session tries again
		}
	}
}

// Caller is who makes an MCP call, and from where.
type Caller struct{ Session, Dir string }

// introduce leaves word for the MCP server, to which Claude Code gives only the call's ID.
func (s *session) introduce(e agent.Event) error {
	return writeNotes(notesFile(s.desk, "call "+e.CallID), Caller{e.Session, e.Dir})
}

// CallerOf returns the caller that the hook saw make a call, if it saw one.
func CallerOf(dir, callID string) (c Caller, ok bool) {
	d, ok := desk.Glance(resolve(dir))
	if !ok {
		return c, false
	}
	file := notesFile(d, "call "+callID)
	defer os.Remove(file)
	ok = readNotes(file, &c)
	return c, ok
}
