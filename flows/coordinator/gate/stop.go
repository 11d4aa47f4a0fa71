package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
)

// stop sends the agent back, once, if it leaves work open or has changed what
// nothing authorized. After that it tells the user. It never reverts anything.
func (s *session) stop(ctx context.Context, e agent.Event) (reply agent.Reply, err error) {
	if e.Paused {
		return reply, nil
	}
	t := s.readTurn()
	unexplained, err := s.unexplained(ctx, t)
	if err != nil {
		return reply, err
	}
	st, err := s.current(t.since())
	if err != nil {
		return reply, err
	}
	found := findings(st, unexplained)
	enforced := found != "" && s.whyOnlyAdvise(st, t) == ""
	again := t.Blocked || e.Continued || found == t.Reported
	switch {
	case found == "" || e.Planning:
	case !again && enforced:
		t.Blocked, t.Reported = true, found
		return agent.Reply{Denial: "Before you finish, call these dst tools, or tell the user why not.\n" + found}, s.writeTurn(t)
	default:
		reply.Notice = notice(st, unexplained, enforced)
	}
	s.notes(snapshotNotes).remove()
	if len(unexplained) > 0 {
		err = s.notes(reportedNotes).write(slices.Compact(slices.Sorted(slices.Values(append(s.reported(), unexplained...)))))
	}
	before := t
	t.Refused = st.refusal(t.Refused)
	if err = errors.Join(err, s.closeRequest(st.record, &t, e.Transcript)); !t.Refused.Equal(before.Refused) || t.Meter != before.Meter {
		err = errors.Join(err, s.writeTurn(t))
	}
	return reply, err
}

// unexplained returns the files that changed during the turn without authority.
func (s *session) unexplained(ctx context.Context, t turn) ([]string, error) {
	before, ok := s.readSnapshot()
	if !ok {
		return nil, nil
	}
	changed, err := before.changes(ctx, s.repo.Project)
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	st, err := s.current(slices.MinFunc([]time.Time{t.Began, before.At}, time.Time.Compare))
	if err != nil {
		return nil, err
	}
	return s.unauthorized(st, changed), nil
}

func findings(s *state, unexplained []string) string {
	const most = 12
	var found []string
	for _, d := range s.deliverables(deliverable.Open) {
		switch {
		case d.State == task.Planned && d.task.Staged(): // it is the user's move
		case d.Active() || d.ByWorker() && d.State == task.Planned:
			found = appendNew(found, finding(string(d.task.ID), "has work for workers", d.wait()))
		case d.ByWorker():
			found = append(found, finding(d.ref(), fmt.Sprintf("is %s and has no verdict", d.State), d.verdicts()...))
		case len(d.Verdicts) > 0:
			found = append(found, finding(d.ref(), "was written to after its verdict", next.Done.On(d.ref())))
		default:
			found = append(found, finding(d.ref(), "has no outcome", next.Done.On(d.ref()), next.Do("cancel")))
		}
	}
	if len(found) > most {
		found = append(found[:most], fmt.Sprintf("- and %d more", len(found)-most))
	}
	if len(unexplained) > 0 {
		found = append(found, fmt.Sprintf("- Nothing authorized the changes to %s; nothing was undone. %s", fault.Count(len(unexplained), "file"), howToClaim(unexplained)))
	}
	return lines(found...)
}

func finding(ref, problem string, actions ...next.Action) string {
	return fmt.Sprintf("- %s %s. %s", ref, problem, next.Terms(agent.AsToolCall).Sentence(actions))
}

func howToClaim(files []string) string {
	if len(files) > mostSoloFiles {
		theirs := next.Solo.On()
		for _, file := range files {
			theirs = theirs.Set(next.Users, file)
		}
		return fmt.Sprintf(`If the user made them: %s. If you did, plan them, or give solo a why and a scope of at most %d files or directories that hold them.`,
			agent.Spell(theirs), mostSoloFiles)
	}
	return fmt.Sprintf(`If you made them: %s, or plan them. If the user did, give the same list as "users" instead of "scope".`, agent.Spell(soloOn(files...)))
}

// notice is for the user. While the gate only advises, working without a plan is no news.
func notice(s *state, unexplained []string, enforced bool) string {
	var text []string
	if open := s.deliverables(deliverable.Open); len(open) > 0 {
		text = append(text, fmt.Sprintf("%d deliverable(s) are still open; see '%s'.", len(open), next.Status.On().Command()))
	}
	if len(unexplained) > 0 && (enforced || len(s.tasks) > 0) {
		text = append(text, fmt.Sprintf("No plan covers the changes to %s.", agent.List(unexplained)))
	}
	return lines(text...)
}
