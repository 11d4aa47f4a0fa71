package gate

import (
	"path/filepath"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/repo"
	"git-dst/flows/task/store"
)

// Caller is who makes an MCP call, and from where.
type Caller struct{ Session, Dir string }

// callNotes belong to no project, since the agent may have left the one that its server started in.
func callNotes(callID string) notes {
	return notes(filepath.Join(repo.CallsDir(), store.SessionName(callID)))
}

// noteCaller saves who makes a call, for the MCP server, to which an agent may give only the call's ID.
func (s *session) noteCaller(e agent.Event, t *turn) error {
	if err := callNotes(e.CallID).write(Caller{e.Session, e.Dir}); err != nil || t.HasTools {
		return err
	}
	t.HasTools = true
	return s.writeTurn(*t)
}

// CallerOf returns the caller that the hook saw make a call, if it saw one.
func CallerOf(callID string) (c Caller, ok bool) {
	defer callNotes(callID).remove()
	ok = callID != "" && callNotes(callID).read(&c)
	return c, ok
}
