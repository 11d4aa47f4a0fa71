package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate/shell"
)

// answerCall asks each attached project that a call touches: the one that the
// agent is in, and any other in which it writes.
func answerCall(ctx context.Context, r agent.Runtime, e agent.Event, unreadable error) (reply Reply) {
	action, err := e.Action()
	unreadable = cmp.Or(unreadable, err)
	var sessions []*session
	root := e.Dir
	if here := attached(e.Dir, r, e.Session); here != nil {
		sessions, root = append(sessions, here), here.repo.Project.Root
	}
	touched, err := effects(action, e.Dir, root)
	unreadable = cmp.Or(unreadable, err)
	for _, path := range slices.Concat(touched.Writes, touched.Sweeps) {
		if slices.ContainsFunc(sessions, func(s *session) bool { return within(path, s.repo.Project.Root) }) {
			continue
		}
		if s := attached(path, r, e.Session); s != nil {
			sessions = append(sessions, s)
		}
	}
	for _, s := range sessions {
		c := concerning(s.repo.Project, touched)
		c.id, c.subagent, c.ours, c.work = e.CallID, e.Subagent != "", action.Ours, action.Work
		if action.Message && c.subagent {
			c.work = "" // it reports back
		}
		one, err := s.try(ctx, func(context.Context) (Reply, error) { return s.call(e, c, touched) })
		if err = errors.Join(unreadable, err); err != nil {
			one = s.faulted(err, c.changes() || unreadable != nil || s.guard(touched) != "")
		}
		if one.Denial != "" {
			return one
		}
		reply.Context = cmp.Or(one.Context, reply.Context)
	}
	return reply
}

// faulted denies what may be a write, so that a broken gate is not an open one.
func (s *session) faulted(err error, changes bool) Reply {
	switch {
	case !changes || s.settings != nil && !s.settings.Enabled:
		return Reply{}
	case s.settings != nil && s.settings.Gate == Advise:
		return Reply{Context: "The gate cannot check this call: " + err.Error()}
	}
	return Reply{Denial: fmt.Sprintf("The gate cannot check this call: %v\nAsk the user to correct that, or to run 'git dst detach'.", err)}
}

func (s *session) call(e agent.Event, c call, touched shell.Effects) (Reply, error) {
	if denial := s.guard(touched); denial != "" {
		return Reply{Denial: denial}, nil
	} else if !c.changes() && !c.inspects && !c.ours {
		return Reply{}, nil
	}
	t := s.readTurn()
	if c.ours {
		if err := s.introduce(e, &t); err != nil || !c.subagent {
			return Reply{}, err
		}
	} else if t.Planned && !c.changes() {
		return Reply{}, nil
	}
	st, err := s.current(t.since())
	if err != nil {
		return Reply{}, err
	}
	st.edits = t.Edits
	d := decide(st, c)
	if d.records() {
		if d, err = s.remember(c, t); err != nil {
			return Reply{}, err
		}
	}
	if d.denial == "" {
		// Without prompts, nothing would clear these notes.
		if (len(d.edits) > 0 || st.planned() && !t.Planned) && !t.Began.IsZero() {
			t.Planned, t.Edits = true, append(t.Edits, d.edits...)
			err = s.writeTurn(t)
		}
		return Reply{Context: d.reminder}, err
	}
	if why := s.lenience(st, t); why != "" || e.Planning() {
		return s.remind(t, c, d.denial, cmp.Or(why, "you are in plan mode"))
	}
	if !t.HasTools && !c.subagent {
		d.denial += fmt.Sprintf("\nIf a search finds no mcp__dst__ tools, ask the user to start you afresh in %s, or use a shell there: "+
			"git dst solo --why TEXT [PATH…], or git dst run --plan - with the plan as input.", s.repo.Project.Root)
	}
	return Reply{Denial: d.denial}, nil
}
