package gate

import (
	"fmt"
	"slices"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
)

// call is a tool call, as far as it concerns one project. Paths are from its top.
type call struct {
	id       string
	subagent bool
	ours     bool     // it calls one of our tools
	inspects bool     // it shows source
	writes   []target // less ignored files
	sweeps   []string // directories in which it edits files that it does not name
	prompt   string   // what it tells a native subagent to do
}

// target is a file that a call would write.
type target struct {
	path     string    // symbolic links resolved
	alias    string    // the name used, if that was a symbolic link
	modified time.Time // zero if it does not exist
	linked   bool      // it has another hard link
}

func (c call) changes() bool { return len(c.writes) > 0 || len(c.sweeps) > 0 || c.prompt != "" }

// kind groups calls for reminders.
func (c call) kind() string {
	switch {
	case c.ours:
		return "tool"
	case c.prompt != "":
		return "dispatch"
	case c.changes():
		return "write"
	}
	return "inspection"
}

// decision is a denial, or else what is to be remembered of a passing call.
type decision struct {
	denial   string
	reminder string
	edits    []string // files newly written without a plan

	inspection   bool
	integrations []integration
	begun        []deliverable // routing must no longer hand these to a worker
	stale        []deliverable // acceptances that no longer stand
	dispatch     []deliverable
}

// integration is a deliverable's first write to a file of its write_scope.
type integration struct {
	deliverable
	path string
}

// records reports whether d must be remembered. An ordinary write need not, so it waits for no lock or disk.
func (d decision) records() bool {
	return d.inspection || len(d.integrations)+len(d.begun)+len(d.stale)+len(d.dispatch) > 0
}

func deny(format string, args ...any) decision { return decision{denial: fmt.Sprintf(format, args...)} }

// decide holds the gate's rules for a tool call. It changes nothing: its caller records what it returns.
func decide(s *state, c call) decision {
	switch {
	case c.ours && c.subagent:
		return deny("Plans and verdicts are the coordinator's. Do the work that you were given, and report back.")
	case c.prompt != "":
		return s.decideDispatch(c)
	case c.changes():
		return s.decideWrites(c)
	case !c.inspects || c.subagent || s.planned():
		return decision{}
	}
	const reminder = "Plan before you dig: the next look at source is denied until you call the dst tool plan, or solo for a question or a small edit."
	switch first := s.record.Inspection; {
	case first.At.Before(s.since):
		return decision{reminder: reminder, inspection: true}
	case first.Call == c.id && c.id != "":
		return decision{reminder: reminder}
	}
	return deny("This request has no plan yet, and workers read more cheaply than you. Call one dst tool, then go on:\n"+
		"  %s\n  %s\n  %s\n  %s for a small edit", agent.Spell(agent.NewPlan()), agent.ResearchPlan,
		agent.Spell(next.Solo.On().Set(next.Why, "a question")), agent.Spell(soloOn("PATH")))
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
