package gate

import (
	"fmt"
	"slices"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
	"git-dst/flows/scope"
	"git-dst/flows/task"
)

// mostSoloFiles is where a small task ends.
const mostSoloFiles = 5

func (s *state) decideWrites(c call) (decided decision) {
	for _, dir := range c.sweeps {
		if !s.maySweep(dir+"/", c.subagent) {
			return deny("This command edits files under %q without naming them, so their scope cannot be checked. Run it on named files.", dir)
		}
	}
	solo, _ := s.solo()
	var unplanned []string
	for _, t := range c.writes {
		owners := s.deliverables(func(d deliverable) bool { return d.mayWork(c.subagent) && s.grants(d, t) })
		if rival, ok := s.rival(scope.Scope{t.path}, owners); ok {
			return deny("%q %s", t.path, heldBy(rival))
		}
		switch {
		case len(owners) > 0:
			decided.credit(owners, t.path)
		case !solo.Covers(t.path) || c.subagent:
			unplanned = appendNew(unplanned, t.path)
		case !slices.Contains(s.edits, t.path):
			decided.edits = appendNew(decided.edits, t.path)
		}
		for _, d := range s.deliverables(func(d deliverable) bool { return d.Can(task.Reopen) && d.withCoordinator() && d.overlaps(t.path) }) {
			decided.stale = appendNew(decided.stale, d)
		}
	}
	if len(unplanned) > 0 {
		return s.refuse(c, unplanned)
	} else if len(decided.edits)+len(s.edits) > mostSoloFiles {
		return deny("A small task changes at most %d files; this has become substantial. %s", mostSoloFiles, callOneOf(agent.NewPlan()))
	}
	return decided
}

// credit notes what a write is the first of.
func (decided *decision) credit(owners []deliverable, path string) {
	for _, d := range owners {
		if slices.Contains(d.Plan.WriteScope, path) && !slices.Contains(d.Integrated, path) {
			decided.integrations = appendNew(decided.integrations, integration{d, path})
		}
		if len(d.KeptBecause) > 0 && !d.Begun {
			decided.begun = appendNew(decided.begun, d)
		}
	}
}

func heldBy(d deliverable) string {
	actions := []next.Action{d.wait(), next.Cancel.On(d.ref()).Saying("to withdraw it")}
	if d.Can(task.Reject) {
		actions = d.verdicts()
	}
	return fmt.Sprintf("is in the scope of %s, a worker's deliverable that is %s. %s", d.ref(), d.State, callOneOf(actions...))
}

// refuse says why nothing authorizes paths, and how to get authority.
func (s *state) refuse(c call, paths []string) decision {
	if c.subagent {
		return deny("%s is outside the scope that you were given. Leave it, and tell the coordinator what it needs.", agent.List(paths))
	}
	why, plan := "", agent.NewPlan()
	first := c.writes[slices.IndexFunc(c.writes, func(t target) bool { return t.path == paths[0] })]
	protected := s.deliverables(func(d deliverable) bool {
		return d.Open() && d.Plan.Kind.Protected() && scope.Scope(slices.Concat(d.Plan.Scope, d.Plan.WriteScope)).Covers(first.path)
	})
	switch {
	case first.alias != "":
		why = fmt.Sprintf(" %q is a symbolic link to it.", first.alias)
	case len(protected) > 0 && first.linked:
		why = " It has another hard link."
	case len(protected) > 0:
		why = fmt.Sprintf(" %s is protected work, which writes only its decision_artifacts, and write_scope files that a deliverable in integration_of has changed.", protected[0].ref())
	}
	if open := s.deliverables(deliverable.Open); len(open) > 0 {
		plan = plan.Set(next.Task, string(open[len(open)-1].task.ID))
	}
	calls := agent.Spell(plan)
	if len(paths) <= mostSoloFiles {
		calls += "\n  " + agent.Spell(soloOn(paths...)) + " for a small edit"
	}
	return deny("No plan authorizes writing %s.%s Call one dst tool:\n  %s\nScratch files belong outside the project.", agent.List(paths), why, calls)
}
