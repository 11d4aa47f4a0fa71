package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate/shell"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// answerCall asks each attached project that a call touches: the one that the
// agent is in, and any other in which it writes.
func (g Gate) answerCall(ctx context.Context, e agent.Event, unreadable error) (reply agent.Reply) {
	var sessions []*session
	root := e.Dir
	if here := g.attached(e.Dir, e.Session); here != nil {
		sessions, root = append(sessions, here), here.repo.Project.Root
	}
	touched, err := effects(e.Call, e.Dir, root)
	unreadable = cmp.Or(unreadable, err)
	for _, path := range slices.Concat(touched.Writes, touched.Sweeps) {
		if slices.ContainsFunc(sessions, func(s *session) bool { return within(path, s.repo.Project.Root) }) {
			continue
		}
		if s := g.attached(path, e.Session); s != nil {
			sessions = append(sessions, s)
		}
	}
	for _, s := range sessions {
		c := callIn(s.repo.Project, touched)
		c.id, c.subagent, c.ours, c.prompt = e.CallID, e.Subagent != "", e.Call.Ours, e.Call.Prompt
		if e.Call.Message && c.subagent {
			c.prompt = "" // it reports back
		}
		one, err := s.try(ctx, func(context.Context) (agent.Reply, error) { return s.call(e, c, touched) })
		if err = errors.Join(unreadable, err); err != nil {
			one = s.replyToFault(err, c.changes() || unreadable != nil || s.guard(touched) != "")
		}
		if one.Denial != "" {
			return one
		}
		reply.Context = cmp.Or(one.Context, reply.Context)
	}
	return reply
}

// replyToFault denies what may be a write, so that a broken gate is not an open one.
func (s *session) replyToFault(err error, changes bool) agent.Reply {
	if !changes || s.settings != nil && !s.settings.Enabled {
		return agent.Reply{}
	}
	report := fault.ReportOf(err)
	problem := next.ForShell("The gate cannot check this call: "+report.Problem, report.Actions...)
	if s.settings != nil && s.settings.Gate == Advise {
		return agent.Reply{Context: problem}
	}
	return agent.Reply{Denial: fmt.Sprintf("%s\nAsk the user to correct that, or to run '%s'.", problem, next.Detach.On().Command())}
}

func (s *session) call(e agent.Event, c call, touched shell.Effects) (agent.Reply, error) {
	if denial := s.guard(touched); denial != "" {
		return agent.Reply{Denial: denial}, nil
	} else if !c.changes() && !c.inspects && !c.ours {
		return agent.Reply{}, nil
	}
	t := s.readTurn()
	if c.ours {
		if err := s.noteCaller(e, &t); err != nil || !c.subagent {
			return agent.Reply{}, err
		}
	} else if t.Planned && !c.changes() {
		return agent.Reply{}, nil
	}
	st, err := s.current(t.since())
	if err != nil {
		return agent.Reply{}, err
	}
	st.edits = t.Edits
	d := decide(st, c)
	if d.records() {
		if d, err = s.remember(c, t); err != nil {
			return agent.Reply{}, err
		}
	}
	if d.denial == "" {
		// Without prompts, nothing would clear these notes.
		if (len(d.edits) > 0 || st.planned() && !t.Planned) && !t.Began.IsZero() {
			t.Planned, t.Edits = true, append(t.Edits, d.edits...)
			err = s.writeTurn(t)
		}
		return agent.Reply{Context: d.reminder}, err
	}
	if why := s.whyOnlyAdvise(st, t); why != "" || e.Planning {
		return s.remind(t, c, d.denial, cmp.Or(why, "you are in plan mode"))
	}
	if !t.HasTools && !c.subagent {
		d.denial += fmt.Sprintf("\nIf a search finds no mcp__dst__ tools, ask the user to start you afresh in %s, or use a shell there: "+
			"%s [PATH…], or %s with the plan as input.", s.repo.Project.Root, next.Solo.On().Set(next.Why, "TEXT").Command(), next.Run.On().Set(next.PlanFile, "-").Command())
	}
	return agent.Reply{Denial: d.denial}, nil
}
