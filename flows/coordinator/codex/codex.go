// Package codex is Codex as a coordinator.
package codex

import (
	"io"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/hookjson"
	"git-dst/isolate/provider"
)

const (
	name         = "codex"
	homeVariable = "CODEX_HOME"
	ownDir       = ".codex" // in the user's home, and in a project

	// toolTimeout is how long we set Codex to wait for an MCP call.
	toolTimeout = 300 * time.Second
	// approval is the setting with which Codex calls the tool that changes files without asking.
	// We never save it, since it would hold in a read-only session too.
	approval = serversTable + "." + agent.Server + ".tools.review.approval_mode=approve"
)

// Agent implements [agent.Coordinator].
type Agent struct{}

// Name implements [agent.Coordinator].
func (Agent) Name() string { return name }

// Title implements [agent.Coordinator].
func (Agent) Title() string { return "Codex" }

// Traits implements [agent.Coordinator].
func (Agent) Traits() agent.Traits {
	return agent.Traits{
		SessionVariable: "CODEX_SESSION_ID",
		HomeVariable:    homeVariable,
		ProjectDirs:     []string{ownDir, ".agents"},
		ProjectSettings: []string{ownDir + "/config.toml"},
		CallKey:         "callId",
		SessionKey:      "sessionId",
		Patience:        toolTimeout - 20*time.Second,
		Hint:            "The review tool changes your files, and 'codex exec' cannot ask. To approve it for a run: codex exec -c " + approval,
	}
}

// DecodeEvent implements [agent.Coordinator].
func (Agent) DecodeEvent(r io.Reader) (agent.Event, error) { return hookjson.Decode(r) }

// EncodeReply implements [agent.Coordinator].
func (Agent) EncodeReply(w io.Writer, e agent.Event, reply agent.Reply) error {
	return hookjson.Encode(w, e.Moment, reply)
}

// CountTokens implements [agent.Coordinator].
func (Agent) CountTokens(transcript string, from int64) (provider.Usage, int64, error) {
	return agent.CountTokens[transcriptLine](transcript, from)
}

type transcriptLine struct {
	Type    string
	Payload struct {
		ID    string `json:"response_id"`
		Usage struct {
			Input  int64 `json:"input_tokens"` // includes the cached
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
}

func (l transcriptLine) Usage() (string, provider.Usage, bool) {
	u := l.Payload.Usage
	return l.Payload.ID, provider.Usage{Cached: u.Cached, Input: u.Input - u.Cached, Output: u.Output}, l.Type == "token_usage_record"
}
