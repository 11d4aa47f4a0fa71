package gate

import (
	"context"
	"log/slog"
	"time"

	"git-dst/flows/coordinator/agent"
)

// trace logs a decision. It leaves out the command, the prompt and the reply's text, which may quote them.
func (g Gate) trace(ctx context.Context, e agent.Event, reply agent.Reply, began time.Time) {
	if !slog.Default().Enabled(ctx, slog.LevelDebug) {
		return
	}
	decision := "pass"
	switch {
	case reply.Denial != "":
		decision = "deny"
	case reply != agent.Reply{}:
		decision = "inform"
	}
	slog.Debug("gate", "agent", g.Agent.Name(), "event", e.Moment, "call", e.CallID, "decision", decision, "took", time.Since(began))
}
