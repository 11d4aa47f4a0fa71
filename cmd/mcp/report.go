package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/fault/next"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

// report gives a task's standing, the results that have come since a time and
// await a verdict, and the next call. While workers run it holds results back, so
// that waiting repeats none.
func (c *call) report(ctx context.Context, t *task.Task, since time.Time) error {
	const mostRows = 100
	id, o := string(t.ID), status.Describe(t)
	c.say("task %s", t.ID)
	rows := o.Deliverables[:min(len(o.Deliverables), mostRows)]
	for _, d := range rows {
		c.say("- %s: %s", d.Name, strings.Join(facts(t, d, since.IsZero()), ", "))
		if d.IgnoredCount > 0 && d.State != task.Rejected && d.State != task.Cancelled {
			c.say("  Git ignores %.600q: kept, but not in the result. To take those in its scope, accept with allow_ignored.", d.SomeIgnored())
		}
	}
	if more := len(o.Deliverables) - mostRows; more > 0 {
		c.say("- and %d more", more)
	}
	c.sayRemedies(rows)
	switch s := o.Summary; {
	case !t.Closed.IsZero():
		c.say("Closed. Worker results: %d accepted, %d sent back, %d rejected, %d failed; %s. Done by you: %d; by native agents: %d.",
			s.Accepted, s.Reworks, s.Rejected, s.Failures, o.Spend, s.Coordinator, s.Native)
		return nil
	case t.Staged():
		c.say(`The plan waits for the user to run %s. Then: %s`, agent.Spell(next.Approve.On(id)), agent.Spell(next.Wait.On(id)))
		return nil
	case t.Any(task.Queued, task.Running) || t.Runnable():
		c.say("Workers are still running. Next: %s", agent.Spell(next.Wait.On(id)))
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(t.Deliverables), func(d *task.Deliverable) bool {
		return !d.Can(task.Accept) || d.Result().Ended.Before(since)
	})
	err := c.results(ctx, t, fresh)
	if slices.ContainsFunc(t.Deliverables, func(d *task.Deliverable) bool { return d.Can(task.Reject) }) {
		c.say("Next: %s", agent.AnyVerdict(id))
	} else {
		c.say("Next, once the work is done: %s", agent.Spell(next.Done.On(id+"/"+agent.Placeholder)))
	}
	return err
}

// sayRemedies says how to mend what kept workers from starting or being served, which no verdict can.
// One cause, such as a missing key, often stops them all, so each remedy is said once.
func (c *call) sayRemedies(rows []status.Deliverable) {
	said := map[string]bool{}
	for _, d := range rows {
		if d.State != task.Failed || d.Failure == nil || d.Failure.Stage != task.Preparation && !d.Failure.BadAccount {
			continue
		}
		if remedy := next.Terms(agent.AsToolCall).Sentence(d.Failure.Actions); remedy != "" && !said[remedy] {
			said[remedy] = true
			c.say("%s could not work. %s", d.Name, remedy)
		}
	}
}

// facts describes d. Why routing kept it is said only in a full report.
func facts(t *task.Task, d status.Deliverable, full bool) []string {
	facts, deliverable := d.Facts(), t.Get(d.Name)
	marker, native := gate.MarkerOf(t, deliverable)
	switch kept := len(d.KeptBecause) > 0 && !deliverable.ByWorker(); {
	case native:
		return []string{"for a native agent; put " + marker + " in its prompt, and give the verdict done"}
	case d.Reason == "" || kept && !full:
		return facts
	case kept && deliverable.Open() && deliverable.Underspecified():
		return append(facts, fmt.Sprintf(`as a worker needs a scope (up to 40 files) and checks (to read or document, acceptance). `+
			`To delegate it, plan it again with those and "task":%q`, t.ID))
	}
	reason := fmt.Sprintf("%.600q", d.Reason) // it may hold a worker's words
	if len(d.Hints) > 0 {
		reason += ". " + next.Terms(agent.AsToolCall).Sentence(d.Hints)
	}
	return append(facts, reason)
}
