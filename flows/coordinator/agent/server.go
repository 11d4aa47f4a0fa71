package agent

import (
	"errors"
	"slices"
)

// Server is the name under which our MCP server is registered.
const Server = "dst"

// ServerEntry is the entry named [Server] in an agent's settings, or nil if there is none.
type ServerEntry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// NewServerEntry returns the entry with which the agent of that name starts program.
func NewServerEntry(name, program string) ServerEntry {
	return ServerEntry{program, []string{"mcp", "--runtime", name}}
}

// Ours reports whether s starts our server, and not another of the same name.
func (s *ServerEntry) Ours() bool { return s != nil && slices.Contains(s.Args, "mcp") }

// Serves reports whether s can stay as it is, for program. An entry that starts
// us through a wrapper is the user's own work, and stays too.
func (s *ServerEntry) Serves(program string) (bool, error) {
	if s != nil && !s.Ours() {
		return false, errors.New("it has another MCP server named " + Server)
	}
	return s != nil && (s.Command == program || s.Args[0] != "mcp"), nil
}

// IsMCPRemove reports whether command is "PROGRAM mcp remove", with our server among its arguments.
func IsMCPRemove(command []string, program string) bool {
	return len(command) > 3 && slices.Equal(command[:3], []string{program, "mcp", "remove"}) && slices.Contains(command[3:], Server)
}
