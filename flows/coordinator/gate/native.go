package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/flows/task"
)

// marker binds a native subagent's prompt to d.
func (d deliverable) marker() string { return fmt.Sprintf("[dst:%s:%s]", d.task.ID, d.Name) }

// MarkerOf returns the marker of a deliverable that is open to a native subagent.
func MarkerOf(t *task.Task, record *task.Deliverable) (string, bool) {
	d := deliverable{record, t}
	return d.marker(), d.native() && d.Open()
}

// markers returns the distinct markers in text, closed or not, with deepseek-team's spelled as ours.
// Each must name a task, so that code such as buf[dst:end] is not taken for one.
func markers(text string) (found []string) {
	for _, match := range regexp.MustCompile(`\[(?:dst|deepseek-team)(:[0-9a-f]{8}:[^\s\[\]]*\]?)`).FindAllStringSubmatch(text, -1) {
		found = appendNew(found, "[dst"+match[1])
	}
	return found
}

func (s *state) decideDispatch(c call) decision {
	found := markers(c.prompt)
	if len(found) == 0 {
		return deny("Work for a subagent needs a deliverable's marker. %s", s.markerAdvice())
	} else if len(found) > 1 {
		return deny("This has %d different markers. Send it again with only the one that it is for.", len(found))
	}
	named := s.deliverables(func(d deliverable) bool { return d.marker() == found[0] })
	if len(named) == 0 {
		return deny("%.120q names no deliverable of this session's unfinished tasks. %s", found[0], s.markerAdvice())
	}
	d := named[0]
	bound := s.deliverables(func(d deliverable) bool { return c.id != "" && slices.Contains(d.Dispatches, c.id) })
	rival, contested := s.rival(d.Plan.Writable(), named)
	switch {
	case !d.native():
		return deny("%s was routed to the %s, not to a native agent. %s", d.ref(), d.Executor, s.markerAdvice())
	case !d.Open():
		return deny("%s is already %s, and new work needs a new deliverable. %s", d.ref(), d.State, s.markerAdvice())
	case d.Plan.Kind.Writes() && !s.mayWrite:
		return deny("%s writes, but delegated work is read-only. Do it yourself, or ask the user to run %s.",
			d.ref(), agent.Spell(next.ConfigSet.On().With(next.Project).Given("access", string(settings.FullAccess))))
	case contested:
		return deny("Part of %s %s", d.ref(), heldBy(rival))
	case len(bound) > 0 && bound[0] != d:
		return deny("This call was already made for %s. Make a new call.", bound[0].ref())
	case len(bound) > 0:
		return decision{}
	}
	return decision{dispatch: named}
}

func (s *state) markerAdvice() string {
	var open []string
	for _, d := range s.deliverables(func(d deliverable) bool { return d.native() && d.Open() }) {
		open = append(open, d.marker())
	}
	if len(open) > 0 {
		return "Send it again with one of these in its text: " + strings.Join(open, " ")
	}
	return "Give it to a worker with the dst tool " + agent.ResearchPlan +
		"\nOnly if the user asked for a subagent, or a worker lacks a capability (code native_capability, with capability): " + agent.NativePlan
}
