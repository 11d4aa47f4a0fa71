package gate

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// call is a tool call, as far as it concerns one project. Paths are from its top.
type call struct {
	id       string
	subagent bool
	inspects bool     // it shows source
	writes   []target // less ignored files
	sweeps   []string // directories in which it edits files that it does not name
	work     string   // what it tells a native subagent to do
}

// target is a file that a call would write.
type target struct {
	path     string    // symbolic links resolved
	alias    string    // the name used, if that was a symbolic link
	modified time.Time // zero if it does not exist
	linked   bool      // it has another hard link
}

func (c call) changes() bool { return len(c.writes) > 0 || len(c.sweeps) > 0 || c.work != "" }

// decision is a denial, or else what is to be remembered of a passing call.
type decision struct {
	denial   string
	reminder string
	edits    []string // files newly written without a plan

	inspection   bool
	integrations []integration
	begun        []piece // routing must no longer hand these to a worker
	stale        []piece // acceptances that no longer stand
	dispatch     []piece
}

// integration is a deliverable's first write to a file of its write_scope.
type integration struct {
	piece
	path string
}

// records reports whether d changes the ledger. An ordinary write does not, so it waits for no disk.
func (d decision) records() bool {
	return d.inspection || len(d.integrations)+len(d.begun)+len(d.stale)+len(d.dispatch) > 0
}

func deny(format string, args ...any) decision { return decision{denial: fmt.Sprintf(format, args...)} }

// The calls that a denial spells out.
const (
	deliverables = `"deliverables":[{"id":"NAME","brief":"…","scope":["PATH"],"checks":["COMMAND"],` +
		`"features":{"operation":"fix","coupling":"local","clarity":"clear","risk":"low"}}]`
	planCall     = "plan {" + deliverables + "}"
	questionCall = `solo {"why":"a question"}`
)

func soloCall(paths ...string) string {
	return `solo {"why":"…","scope":` + list(paths) + "}"
}

func reviewCall(p piece, verdict string) string {
	return fmt.Sprintf(`review {"task":%q,"verdicts":[{"id":%q,"verdict":%q}]}`, p.task.ID, p.Name, verdict)
}

func waitCall(p piece) string { return fmt.Sprintf(`wait {"task":%q}`, p.task.ID) }

// list quotes paths, which may hold anything, for a call.
func list(paths []string) string {
	const most = 20
	text, _ := json.Marshal(paths[:min(len(paths), most)]) // strings always encode
	return string(text)
}

// decide is the gate.
func decide(s *state, c call) decision {
	switch {
	case c.work != "":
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
	return deny("This request has no plan yet, and workers read more cheaply than you. Call one dst tool, then go on:\n  %s\n  %s\n  %s for a small edit",
		planCall, questionCall, soloCall("PATH"))
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
