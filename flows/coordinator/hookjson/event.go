// Package hookjson is the format of hooks that Claude Code and Codex share: the
// events, the replies, and the settings file that lists the hooks. The agents
// borrow each other's names for tools, so the names of both are known here.
package hookjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"git-dst/flows/coordinator/agent"
)

// largestEvent is far more than a model can write in one call.
const largestEvent = 32 << 20

type event struct {
	Moment     agent.Moment `json:"hook_event_name"`
	Session    string       `json:"session_id"`
	Subagent   string       `json:"agent_id"`
	Dir        string       `json:"cwd"`
	Transcript string       `json:"transcript_path"`
	Mode       string       `json:"permission_mode"`

	Source string `json:"source"` // why a session starts
	Prompt string `json:"prompt"`

	Background []backgroundTask `json:"background_tasks"`
	Continued  bool             `json:"stop_hook_active"`

	CallID string          `json:"tool_use_id"`
	Tool   string          `json:"tool_name"`
	Input  json.RawMessage `json:"tool_input"`
}

type backgroundTask struct{ Type string }

// wakesAgent is false of a command in the background, as it may be a server that never ends.
func (t backgroundTask) wakesAgent() bool {
	return t.Type == "subagent" || t.Type == "workflow" || t.Type == "MCP task"
}

// Decode reads an event. With an error it still returns the fields that were readable.
func Decode(r io.Reader) (agent.Event, error) {
	in, err := read(r)
	e := agent.Event{
		Moment: in.Moment, Session: in.Session, Subagent: in.Subagent, Dir: in.Dir, Transcript: in.Transcript,
		Planning:     in.Mode == "plan",
		Resumed:      in.Source == "resume" || in.Source == "fork",
		Notification: strings.HasPrefix(in.Prompt, "<task-notification>"),
		Paused:       slices.ContainsFunc(in.Background, backgroundTask.wakesAgent),
		Continued:    in.Continued,
		CallID:       in.CallID,
	}
	var callErr error
	if e.Moment == agent.ToolCall { // even in a faulty event, the paths say which projects it concerns
		e.Call, callErr = decodeCall(in.Tool, in.Input)
	}
	if err != nil {
		return e, fmt.Errorf("unreadable hook event: %w", err)
	}
	return e, callErr
}

func read(r io.Reader) (e event, _ error) {
	data, err := io.ReadAll(io.LimitReader(r, largestEvent))
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &e)
	}
	if err == nil && (e.Moment == "" || e.Session == "") {
		err = errors.New("it needs hook_event_name and session_id")
	}
	return e, err
}
