package hookjson

import (
	"encoding/json"
	"io"

	"git-dst/flows/coordinator/agent"
)

// output is a reply. Codex ignores one that has an unknown key.
type output struct {
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Notice   string   `json:"systemMessage,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Moment   agent.Moment `json:"hookEventName"`
	Decision string       `json:"permissionDecision,omitempty"`
	Reason   string       `json:"permissionDecisionReason,omitempty"`
	Context  string       `json:"additionalContext,omitempty"`
}

// Encode writes the reply to an event. To let a call pass it writes nothing, since
// "allow" would skip the user's own permission prompt.
func Encode(w io.Writer, moment agent.Moment, reply agent.Reply) error {
	o := output{Notice: reply.Notice}
	switch {
	case reply == agent.Reply{}:
		return nil
	case reply.Denial != "" && moment == agent.Stop:
		o.Decision, o.Reason = "block", reply.Denial
	case reply.Denial != "":
		o.Specific = specific{Moment: moment, Decision: "deny", Reason: reply.Denial}
	case reply.Context != "":
		o.Specific = specific{Moment: moment, Context: reply.Context}
	}
	return json.NewEncoder(w).Encode(o)
}
