package intake

import (
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// revised returns the task that sub revises or repeats, or else a new one.
func revised(tx *ledger.Tx, r *repo.Repo, open []*task.Task, sub Submission) (*task.Task, error) {
	if sub.Revises != "" {
		t, err := store.Load(tx.Snapshot, sub.Revises)
		if err != nil {
			return nil, err
		}
		if t.Experiment != nil {
			return nil, fault.Conflict.Errorf("%s is an experiment, whose plan cannot change", t.ID).Next(next.Do("plan a new task instead"))
		}
		return t, r.CheckOwns(t)
	}
	for _, t := range open {
		same := slices.EqualFunc(t.Deliverables, sub.Plan.Deliverables, func(a *task.Deliverable, b plan.Deliverable) bool {
			return len(a.Plan.Differences(b)) == 0
		})
		if t.Session == sub.Session && t.Experiment == nil && (same || sub.PlanFile != "" && t.PlanFile == sub.PlanFile) {
			return t, nil
		}
	}
	return &task.Task{Worktree: r.Project.Worktree(), Session: sub.Session, PlanFile: sub.PlanFile}, nil
}

// revise gives t the plan p, which may add deliverables but not alter what has started.
// A new deliverable has no executor until it is routed.
func revise(t *task.Task, p plan.Plan) (problems plan.Problems) {
	var list []*task.Deliverable
	for _, planned := range p.Deliverables {
		old := t.Get(planned.ID)
		var changed []string
		if old != nil {
			changed = old.Plan.Differences(planned)
		}
		switch {
		case old != nil && len(changed) == 0:
			list = append(list, old)
		case old != nil && old.Started():
			problems = append(problems, fmt.Sprintf("%s: it has started in %s, so %s cannot change; rework it, or add a deliverable", old.Name, t.ID, strings.Join(changed, ", ")))
		default:
			list = append(list, &task.Deliverable{Plan: planned, Name: planned.ID, State: task.Planned})
		}
	}
	for _, old := range t.Deliverables {
		if old.Started() && !slices.ContainsFunc(p.Deliverables, func(d plan.Deliverable) bool { return d.ID == old.Name }) {
			problems = append(problems, fmt.Sprintf("%s: it has started in %s, so it cannot be removed; keep it in the plan, or cancel that task", old.Name, t.ID))
		}
	}
	t.Title, t.Classification, t.SmallEvidence, t.Deliverables = p.Title, p.Classification, p.SmallEvidence, list
	return problems
}

// overlaps finds the new deliverables of t that would write where another open task may.
func overlaps(t *task.Task, others []*task.Task) (problems plan.Problems) {
	for _, d := range t.Deliverables {
		for _, other := range others {
			for _, theirs := range other.Deliverables {
				if other.ID == t.ID || d.Started() || !theirs.Open() {
					continue
				}
				if entry, ok := d.Plan.Writable().Overlap(theirs.Plan.Writable()); ok {
					problems = append(problems, fmt.Sprintf("%s.scope: %q overlaps the scope of %s, which is %s; finish or cancel that, or name the task %s to revise its plan",
						d.Name, entry, other.Ref(theirs), theirs.State, other.ID))
				}
			}
		}
	}
	return problems
}
