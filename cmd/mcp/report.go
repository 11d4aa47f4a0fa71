package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-dst/flows/gate"
	"git-dst/flows/overview"
	"git-dst/flows/task"
)

// report gives a task's standing, the results that have come since a time and
// await a verdict, and the next call. While workers run it holds results back, so
// that waiting repeats none.
func (c *call) report(ctx context.Context, t *task.Task, since time.Time) error {
	const mostRows = 100
	o := overview.Describe(t)
	c.say("task %s", t.ID)
	for _, d := range o.Deliverables[:min(len(o.Deliverables), mostRows)] {
		c.say("- %s: %s", d.Name, strings.Join(facts(t, d), ", "))
	}
	if more := len(o.Deliverables) - mostRows; more > 0 {
		c.say("- and %d more", more)
	}
	switch s := o.Summary; {
	case !t.Closed.IsZero():
		c.say("Closed. Worker results: %d accepted, %d sent back, %d rejected, %d failed; %s. Done by you: %d; by native agents: %d.",
			s.Accepted, s.Reworks, s.Rejected, s.Failures, o.Spend, s.Coordinator, s.Native)
		return nil
	case t.Staged():
		c.say(`The plan waits for the user to run 'git dst approve %s'. Then: wait {"task":%[1]q}`, t.ID)
		return nil
	case t.Any(task.Queued, task.Running) || t.Runnable():
		c.say(`Workers are still running. Next: wait {"task":%q}`, t.ID)
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(t.Deliverables), func(d *task.Deliverable) bool {
		return !d.Can(task.Accept) || d.Result().Ended.Before(since)
	})
	err := c.results(ctx, t, fresh)
	c.say(`Next: review {"task":%q,"verdicts":[{"id":"…","verdict":"…"}]}`, t.ID)
	return err
}

func facts(t *task.Task, d overview.Deliverable) []string {
	facts, work := d.Facts(), t.Get(d.Name)
	if marker, ok := gate.MarkerOf(t, work); ok {
		return []string{"for a native agent; put " + marker + " in its prompt, and give the verdict done"}
	} else if !work.ByWorker() && work.Open() {
		facts = append(facts, "to do and then give the verdict done")
	}
	if d.Reason != "" {
		facts = append(facts, fmt.Sprintf("%.400q", d.Reason))
	}
	return facts
}
