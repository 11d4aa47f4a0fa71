// Package claude is Claude Code as a coordinator.
package claude

import (
	"io"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/hookjson"
	"git-dst/isolate/provider"
)

const (
	name         = "claude"
	homeVariable = "CLAUDE_CONFIG_DIR"
	ownDir       = ".claude" // in the user's home, and in a project
)

// Agent implements [agent.Coordinator].
type Agent struct{}

// Name implements [agent.Coordinator].
func (Agent) Name() string { return name }

// Title implements [agent.Coordinator].
func (Agent) Title() string { return "Claude Code" }

// Traits implements [agent.Coordinator].
func (Agent) Traits() agent.Traits {
	return agent.Traits{
		SessionVariable: "CLAUDE_CODE_SESSION_ID",
		HomeVariable:    homeVariable,
		ProjectDirs:     []string{ownDir},
		ProjectSettings: []string{ownDir + "/settings.json", ownDir + "/settings.local.json"},
		CallKey:         "claudecode/toolUseId",
		Patience:        110 * time.Second, // it sends a call to the background after 120
	}
}

// DecodeEvent implements [agent.Coordinator].
func (Agent) DecodeEvent(r io.Reader) (agent.Event, error) { return hookjson.Decode(r) }

// EncodeReply sends the agent back from a Stop with context, since it would show a denial to the user as an error.
func (Agent) EncodeReply(w io.Writer, e agent.Event, reply agent.Reply) error {
	if e.Moment == agent.Stop && reply.Denial != "" {
		reply.Context, reply.Denial = reply.Denial, ""
	}
	return hookjson.Encode(w, e.Moment, reply)
}

// CountTokens implements [agent.Coordinator].
func (Agent) CountTokens(transcript string, from int64) (provider.Usage, int64, error) {
	return agent.CountTokens[transcriptLine](transcript, from)
}

// transcriptLine records one part of a reply, with the usage of the whole.
type transcriptLine struct {
	Type    string
	Message struct {
		ID    string
		Usage struct {
			Input   int64 `json:"input_tokens"`
			Written int64 `json:"cache_creation_input_tokens"`
			Cached  int64 `json:"cache_read_input_tokens"`
			Output  int64 `json:"output_tokens"`
		}
	}
}

func (l transcriptLine) Usage() (string, provider.Usage, bool) {
	u := l.Message.Usage
	return l.Message.ID, provider.Usage{Cached: u.Cached, Input: u.Input + u.Written, Output: u.Output}, l.Type == "assistant"
}
