// Package agent says what git dst needs from a coordinating agent, in terms that
// are the same for all of them: the [Coordinator] interface, hook events and their
// replies, and the guidance and tool calls that the agent's model reads.
package agent

import (
	"io"
	"time"

	"git-dst/flows/fault/next"
	"git-dst/isolate/provider"
)

// Coordinator is all that differs from one agent to another.
type Coordinator interface {
	// Name is what the user types, and what a project records: "claude".
	Name() string
	// Title is the agent's name in a sentence: "Claude Code".
	Title() string
	Traits() Traits

	// DecodeEvent reads what the agent tells a hook. With an error it still returns the fields that were readable.
	DecodeEvent(io.Reader) (Event, error)
	// EncodeReply answers an event. It writes nothing for the zero Reply.
	EncodeReply(io.Writer, Event, Reply) error
	// CountTokens adds up the model's replies in a transcript from a byte offset on, and
	// returns the offset of its end. A transcript with no counts is an error, not zero.
	CountTokens(transcript string, from int64) (total provider.Usage, end int64, err error)

	// Hooks is the user's file that has our hooks, and Servers the one that has our MCP server.
	Hooks() SettingsFile
	Servers() SettingsFile
	// Obstacle says what the user must still do for the agent to use what is installed,
	// given the content of those two files. It returns nil if nothing is in the way.
	Obstacle(hooks, servers []byte) ([]next.Action, error)
	// RemovesServer reports whether a command line has the agent's program unregister our MCP server.
	RemovesServer(command []string) bool

	// Instructions says where the agent takes instructions from in the project at root.
	Instructions(root string) Instructions
}

// Traits are the fixed facts about an agent.
type Traits struct {
	SessionVariable string   // names the session in the environment of the agent's shell
	HomeVariable    string   // moves the user's settings
	ProjectDirs     []string // hold the agent's own files at the top of a project, which are not source
	ProjectSettings []string // are the files in a project that can switch the agent's hooks off

	CallKey    string        // gives the hook's ID for a call in the metadata of an MCP request
	SessionKey string        // gives the session there, if the agent sends it
	Patience   time.Duration // is how long an MCP call may wait before the agent gives up on it

	Hint string // is what else the user should know once a project is attached, if anything
}

// SettingsFile is a file of the user's in which we have an entry. Its methods work
// on the file's content, in which nil is a file that does not exist.
type SettingsFile interface {
	// Path is relative only if the user has no home.
	Path() string
	// Add makes our entry run program. Every other byte stays as it was.
	Add(content []byte, program string) ([]byte, error)
	// Remove undoes Add exactly.
	Remove(content []byte) ([]byte, error)
	// Has reports whether the entry is there, and would reach program.
	Has(content []byte, program string) (bool, error)
}
