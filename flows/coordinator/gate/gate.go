// Package gate holds a coordinating agent to its plan. It answers the agent's
// hook events: it denies the tool calls that no plan authorizes, and at the end
// of a turn asks Git for the changes that no hook could see.
//
// It is a guardrail against a forgetful agent, not a security boundary.
package gate

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault"
)

// patience is how long the gate may take. An agent would wait longer, and then let the call pass.
const patience = 20 * time.Second

// Gate answers the hook events of one agent.
type Gate struct {
	Agent agent.Coordinator
	// ReadCommand reads the arguments of 'git dst'. It is called only when the agent would run that.
	ReadCommand func(args []string) Invocation
}

// Read decodes an event. With an error it still returns the fields that were readable.
func (g Gate) Read(in io.Reader) (_ agent.Event, err error) {
	defer rescue(&err)
	return g.Agent.DecodeEvent(in)
}

// Answer handles an event. If it could be read only in part, unreadable says why.
func (g Gate) Answer(ctx context.Context, e agent.Event, unreadable error) agent.Reply {
	began := time.Now()
	reply, err := g.answer(ctx, e, unreadable)
	if err != nil {
		reply = agent.Reply{Notice: fault.ReportOf(err).Message}
	}
	g.trace(ctx, e, reply, began)
	return agent.Reply{Denial: signed(reply.Denial), Context: signed(reply.Context), Notice: signed(reply.Notice)}
}

// signed says who speaks, and keeps under the 10,000 characters that an agent passes on.
func signed(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("git dst: %.9000s", text)
}

func (g Gate) answer(ctx context.Context, e agent.Event, unreadable error) (_ agent.Reply, err error) {
	defer rescue(&err)
	e.Dir, _ = filepath.Abs(e.Dir) // without a directory there is no project
	if e.Moment == agent.ToolCall {
		return g.answerCall(ctx, e, unreadable), nil
	}
	s := g.attached(e.Dir, e.Session)
	if s == nil || e.Subagent != "" {
		return agent.Reply{}, nil
	}
	return s.try(ctx, func(ctx context.Context) (agent.Reply, error) {
		switch {
		case unreadable != nil:
			return agent.Reply{}, unreadable
		case e.Moment == agent.SessionStart:
			return s.start(ctx, e)
		case e.Moment == agent.Prompt:
			return agent.Reply{}, s.prompt(ctx, e)
		case e.Moment == agent.Stop:
			return s.stop(ctx, e)
		}
		return agent.Reply{}, nil
	})
}

// try runs a handler unless delegation is off, turning a panic or a hang into an error.
func (s *session) try(ctx context.Context, handle func(context.Context) (agent.Reply, error)) (agent.Reply, error) {
	defer s.repo.Close()
	if err := s.loadSettings(); err != nil || !s.settings.Enabled {
		return agent.Reply{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer within %s", patience))
	defer cancel()
	type outcome struct {
		reply agent.Reply
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() { done <- o }()
		defer rescue(&o.err)
		o.reply, o.err = handle(ctx)
	}()
	select {
	case o := <-done:
		return o.reply, o.err
	case <-ctx.Done():
		return agent.Reply{}, context.Cause(ctx)
	}
}

// rescue makes a panic an error. Left alone it would exit 2, which to an agent denies anything, anywhere.
func rescue(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("internal error: %v", p)
	}
}

func lines(parts ...string) string { return strings.TrimSpace(strings.Join(parts, "\n")) }
