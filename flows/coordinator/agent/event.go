package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Moment is the name of a hook event.
type Moment string

// The events that we listen to.
const (
	SessionStart Moment = "SessionStart"
	Prompt       Moment = "UserPromptSubmit"
	ToolCall     Moment = "PreToolUse"
	Stop         Moment = "Stop"
)

// Moments lists the events that we listen to.
func Moments() []Moment { return []Moment{SessionStart, Prompt, ToolCall, Stop} }

// largestEvent is far more than a model can write in one call.
const largestEvent = 32 << 20

// Event is what a hook is told. Both runtimes use the same names.
type Event struct {
	Moment     Moment `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Subagent   string `json:"agent_id"` // empty for the coordinator itself
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Mode       string `json:"permission_mode"`

	Source string `json:"source"` // why a session starts
	Prompt string `json:"prompt"`

	Background []struct{ Type string } `json:"background_tasks"`
	Continued  bool                    `json:"stop_hook_active"` // this Stop follows one that was blocked

	CallID string          `json:"tool_use_id"`
	Tool   string          `json:"tool_name"`
	Input  json.RawMessage `json:"tool_input"`
}

// Decode reads an event. With an error it still returns the fields that were readable.
func Decode(r io.Reader) (Event, error) {
	var e Event
	data, err := io.ReadAll(io.LimitReader(r, largestEvent))
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &e)
	}
	if err == nil && (e.Moment == "" || e.Session == "") {
		err = errors.New("it needs hook_event_name and session_id")
	}
	if err != nil {
		return e, fmt.Errorf("unreadable hook event: %w", err)
	}
	return e, nil
}

// Planning reports whether the agent is in Claude Code's plan mode, where it may
// only read and so cannot register a plan.
func (e Event) Planning() bool { return e.Mode == "plan" }

// Notification reports whether a prompt is news of background work, not the user's request.
func (e Event) Notification() bool { return strings.HasPrefix(e.Prompt, "<task-notification>") }

// Resumed reports whether a session starts with all that its model was told before.
func (e Event) Resumed() bool { return e.Source == "resume" || e.Source == "fork" }

// Paused reports whether a Stop only waits for work that will wake the agent when it ends.
// A command in the background does not count, as it may be a server that never ends.
func (e Event) Paused() bool {
	return slices.ContainsFunc(e.Background, func(t struct{ Type string }) bool {
		return t.Type == "subagent" || t.Type == "workflow" || t.Type == "MCP task"
	})
}
