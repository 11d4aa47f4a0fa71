package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
	"git-dst/flows/route/models"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/isolate/sandbox"
)

// start gives a new, resumed or compacted session its unfinished tasks, and the guidance if no file will.
func (s *session) start(ctx context.Context, e agent.Event) (agent.Reply, error) {
	s.notes(turnNotes).prune()
	callNotes("").prune()
	t := s.readTurn()
	box, err := sandbox.Start(ctx, sandbox.Spec{Dir: "/"})
	if t.NoSandbox = err != nil; err == nil {
		box.Close()
	}
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return agent.Reply{}, err
	}
	open, err := store.Open(snapshot)
	open = slices.DeleteFunc(open, func(t *task.Task) bool { return t.Session == "" || t.Worktree != s.repo.Project.Worktree() })
	reply := agent.Reply{Context: s.summary(open)}
	if !e.Resumed && !s.gate.Agent.Instructions(s.repo.Project.Root).HaveGuidance() {
		reply.Context = lines("This project is attached.", agent.Guidance, reply.Context)
	}
	return reply, errors.Join(err, s.writeTurn(t))
}

// summary has a line for each task and for each of its open deliverables, as far as they fit.
func (s *session) summary(open []*task.Task) string {
	const mostLines = 40
	if len(open) == 0 {
		return ""
	}
	text := []string{"Unfinished tasks. The dst tool wait gives results, and review takes verdicts."}
	if older := len(open) - mostLines; older > 0 {
		text, open = append(text, fmt.Sprintf("%d older ones are in %s.", older, agent.Spell(next.Status.On()))), open[older:]
	}
	each := mostLines/len(open) - 1
	for _, t := range open {
		deliverables := (&state{tasks: []*task.Task{t}}).deliverables(deliverable.Open)
		line := fmt.Sprintf("%s %.60q: %d of %d open", t.ID, t.Title, len(deliverables), len(t.Deliverables))
		if t.Session != s.id {
			line += "; another session's, until you call wait on it"
		}
		text = append(text, line)
		for _, d := range deliverables[:min(len(deliverables), each)] {
			text = append(text, "  "+s.describe(d))
		}
	}
	return lines(text...)
}

func (s *session) describe(d deliverable) string {
	facts := []string{string(d.Plan.Kind)}
	switch {
	case d.ByWorker():
		b, _ := models.For(s.settings, d.Plan) // a setup that cannot run is the launch's to refuse
		facts = append(facts, "worker", "effort "+cmp.Or(string(b.Effort), "default"), string(d.State))
	case d.native():
		facts = append(facts, fmt.Sprintf("native agent %s (%s: %.100q)", d.marker(), d.Plan.NativeException.Code, d.Plan.DelegationReason))
		if len(d.Dispatches) > 0 {
			facts = append(facts, "dispatched")
		}
	default:
		facts = append(facts, "yours")
	}
	if len(d.Plan.Scope) > 0 {
		facts = append(facts, fmt.Sprintf("scope %.120s", agent.List(d.Plan.Scope)))
	}
	return d.Name + ": " + strings.Join(facts, ", ")
}
