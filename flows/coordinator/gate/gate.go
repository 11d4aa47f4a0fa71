// Package gate holds a coordinating agent to its plan. It answers the agent's
// hook events: it denies the tool calls that no plan authorizes, and at the end
// of a turn asks Git for the changes that no hook could see.
//
// It is a guardrail against a forgetful agent, not a security boundary.
package gate

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"git-dst/flows/coordinator/agent"
)

// patience is how long the gate may take. An agent would wait longer, and then let the call pass.
const patience = 20 * time.Second

// Reply is the answer to an event. The zero Reply lets the agent go on.
type Reply struct {
	Denial  string // refuses a tool call, or sends the agent back to work at Stop
	Context string // is added to what the model reads
	Notice  string // is shown to the user
}

// Answer handles a hook event. If the event could be read only in part, unreadable says why.
func Answer(ctx context.Context, r agent.Runtime, e agent.Event, unreadable error) Reply {
	reply, err := answer(ctx, r, e, unreadable)
	if err != nil {
		reply = Reply{Notice: err.Error()}
	}
	return Reply{signed(reply.Denial), signed(reply.Context), signed(reply.Notice)}
}

// signed says who speaks, and keeps under the 10,000 characters that an agent passes on.
func signed(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("git dst: %.9000s", text)
}

func answer(ctx context.Context, r agent.Runtime, e agent.Event, unreadable error) (_ Reply, err error) {
	defer rescue(&err)
	e.Dir, _ = filepath.Abs(e.Dir) // without a directory there is no project
	if e.Moment == agent.ToolCall {
		return answerCall(ctx, r, e, unreadable), nil
	}
	s := attached(e.Dir, r, e.Session)
	if s == nil || e.Subagent != "" {
		return Reply{}, nil
	}
	return s.try(ctx, func(ctx context.Context) (Reply, error) {
		switch {
		case unreadable != nil:
			return Reply{}, unreadable
		case e.Moment == agent.SessionStart:
			return s.start(ctx, r, e)
		case e.Moment == agent.Prompt:
			return Reply{}, s.prompt(ctx, e)
		case e.Moment == agent.Stop:
			return s.stop(ctx, e)
		}
		return Reply{}, nil
	})
}

// try runs a handler unless delegation is off, turning a panic or a hang into an error.
func (s *session) try(ctx context.Context, handle func(context.Context) (Reply, error)) (Reply, error) {
	defer s.repo.Close()
	if err := s.loadSettings(); err != nil || !s.settings.Enabled {
		return Reply{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer within %s", patience))
	defer cancel()
	type outcome struct {
		Reply
		err error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() { done <- o }()
		defer rescue(&o.err)
		o.Reply, o.err = handle(ctx)
	}()
	select {
	case o := <-done:
		return o.Reply, o.err
	case <-ctx.Done():
		return Reply{}, context.Cause(ctx)
	}
}

// rescue makes a panic an error. Left alone it would exit 2, which to an agent denies anything, anywhere.
func rescue(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("internal error: %v", p)
	}
}

func lines(parts ...string) string { return strings.TrimSpace(strings.Join(parts, "\n")) }
