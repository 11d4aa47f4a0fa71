package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"git-dst/flows/agent"
	"git-dst/flows/settings"
	"git-dst/flows/task"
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

// Caller is who makes an MCP call, and from where.
type Caller struct{ Session, Dir string }

// callNotes belong to no project, since the agent may have left the one that its server started in.
func callNotes(callID string) notes {
	return notes(filepath.Join(settings.StateDir(), "calls", task.SessionName(callID)))
}

// introduce leaves word for the MCP server, to which Claude Code gives only the call's ID.
func introduce(e agent.Event) error { return callNotes(e.CallID).write(Caller{e.Session, e.Dir}) }

// CallerOf returns the caller that the hook saw make a call, if it saw one.
func CallerOf(callID string) (c Caller, ok bool) {
	defer callNotes(callID).remove()
	ok = callID != "" && callNotes(callID).read(&c)
	return c, ok
}
