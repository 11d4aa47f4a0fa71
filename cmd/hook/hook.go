// Package hook is the door for the agents' hook events: one event in, at most one reply out.
package hook

import (
	"context"
	"encoding/json"
	"io"

	"git-dst/cmd/terminal"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
)

// output is the reply that both runtimes read. Codex ignores one that has an unknown key.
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

// Serve answers the event on in. To let a call pass it prints nothing, since
// "allow" would skip the user's own permission prompt.
func Serve(ctx context.Context, r agent.Runtime, in io.Reader, out io.Writer) error {
	e, err := agent.Decode(in)
	reply := gate.Answer(ctx, r, e, err)
	o := output{Notice: terminal.Text(reply.Notice)}
	switch {
	case reply == gate.Reply{}:
		return nil
	case reply.Denial != "" && e.Moment == agent.Stop && r == agent.Claude: // it would show "block" to the user as an error
		o.Specific = specific{Moment: e.Moment, Context: reply.Denial}
	case reply.Denial != "" && e.Moment == agent.Stop:
		o.Decision, o.Reason = "block", reply.Denial
	case reply.Denial != "":
		o.Specific = specific{Moment: e.Moment, Decision: "deny", Reason: reply.Denial}
	case reply.Context != "":
		o.Specific = specific{Moment: e.Moment, Context: reply.Context}
	}
	return json.NewEncoder(out).Encode(o)
}
