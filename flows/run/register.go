// Package run takes tasks from a plan to results: it registers them, supervises
// their attempts, stops and resumes them, and recovers them after a crash.
package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/plan"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

// Brief is a request for a task with one deliverable.
type Brief struct {
	Text       string
	Scope      []string
	Checks     []string
	Acceptance []string
}

// Submission is a plan, or a brief, to register.
type Submission struct {
	Plan     plan.Plan // as plan.Read returns it
	Brief    *Brief    // in place of Plan
	Revises  task.ID   // the task whose plan this replaces, if any
	PlanFile string    // where it was read from; a later plan from there is a revision
	Session  string    // the coordinating agent's; empty for a person
	Grants   task.Grants
	Launch   bool // also ask for its workers to start; see Drive and Detach
}

// Register makes or revises a task. A plan that is registered already changes nothing.
func Register(ctx context.Context, d *desk.Desk, sub Submission) (*task.Task, error) {
	_, s, err := d.Now(ctx, sub.Grants.Flags)
	if err != nil {
		return nil, err
	}
	if sub.Brief != nil {
		if sub.Plan, err = sub.Brief.plan(s); err != nil {
			return nil, err
		}
	}
	if err := checkIncludes(ctx, d, s, sub); err != nil {
		return nil, err
	}
	for i, planned := range sub.Plan.Deliverables {
		if len(planned.Checks) == 0 && planned.Kind.Writes() {
			sub.Plan.Deliverables[i].Checks = s.Checks
		}
	}
	if sub.Launch {
		if err := cmp.Or(s.CheckEnabled(), d.CheckIdle()); err != nil {
			return nil, err
		}
	}
	if err := d.Create(ctx); err != nil {
		return nil, err
	}
	var t *task.Task
	err = d.Ledger.Update(func(tx *ledger.Tx) (err error) {
		t, err = register(tx, d, s, sub)
		return err
	})
	return t, err
}

func (b *Brief) plan(s *settings.Settings) (plan.Plan, error) {
	work := plan.Deliverable{Brief: b.Text, Kind: routing.Research, Scope: b.Scope, Checks: b.Checks, Acceptance: b.Acceptance}
	if s.MayWrite() {
		if work.Kind = routing.Implementation; len(work.Scope) == 0 {
			work.Scope = plan.List{scope.Everything}
		}
	}
	if len(b.Text) > plan.MaxBytes {
		return plan.Plan{}, fault.BadInput.Errorf("the brief is larger than %d MiB.\nPoint to files in the repository instead", plan.MaxBytes>>20)
	}
	p := plan.Plan{Deliverables: []plan.Deliverable{work}}
	if problems := p.Complete(routing.Worker); len(problems) > 0 {
		return p, fault.BadInput.Errorf("%s.\nSee 'git dst help run'", strings.ReplaceAll(strings.Join(problems, "; "), plan.Main+".", ""))
	}
	return p, nil
}

// checkIncludes refuses what cannot be included: a path that is not there, and
// from a plan, a file that is ignored or withheld.
func checkIncludes(ctx context.Context, d *desk.Desk, s *settings.Settings, sub Submission) error {
	for _, entry := range sub.Grants.Include {
		if scope.IsGlob(entry) || d.Site().Has(path.Clean(entry)) {
			continue
		}
		if deleted, err := d.Project.Uncommitted(ctx, []string{entry}); err != nil || len(deleted) == 0 {
			return fault.BadInput.Errorf("--include %s: there is no such file, or a link is on the way to it.\nName the file by its real path", entry)
		}
	}
	var problems plan.Problems
	for _, work := range sub.Plan.Deliverables {
		files := slices.DeleteFunc(slices.Clone(work.Include), func(entry string) bool { return !d.Site().IsFile(entry) })
		if len(files) == 0 {
			continue
		}
		ignored, err := d.Project.Ignored(ctx, files)
		if err != nil {
			return err
		}
		for _, file := range files {
			if slices.Contains(ignored, file) || s.Withheld(file) != "" {
				problems = append(problems, fmt.Sprintf("%s.include: %q is ignored or withheld; only the user's --include can add it", work.ID, file))
			}
		}
	}
	return problems.Err()
}

func register(tx *ledger.Tx, d *desk.Desk, s *settings.Settings, sub Submission) (*task.Task, error) {
	var others []*task.Task
	if sub.Brief == nil {
		others, _ = task.Open(tx.Snapshot) // a damaged task must not block new ones
		others = slices.DeleteFunc(others, func(t *task.Task) bool { return t.Worktree != d.Project.Worktree() })
	}
	t, err := revised(tx, d, others, sub)
	if err != nil {
		return nil, err
	}
	problems := revise(t, sub.Plan)
	if err := append(problems, overlaps(t, others)...).Err(); err != nil {
		return nil, err
	}
	t.Grants = merged(t.Grants, sub.Grants)
	if sub.Launch {
		if err := launch(t, t.Deliverables, s); err != nil {
			return nil, err
		}
	}
	if t.ID != "" {
		tx.Say("%s: plan revised", t.ID)
		return t, task.Save(tx, t)
	}
	err = task.Create(tx, t)
	tx.Say("%s: planned: %s", t.ID, t.Title)
	return t, err
}

// revised returns the task that sub revises or repeats, or else a new one.
func revised(tx *ledger.Tx, d *desk.Desk, open []*task.Task, sub Submission) (*task.Task, error) {
	if sub.Revises != "" {
		t, err := task.Load(tx.Snapshot, sub.Revises)
		if err != nil {
			return nil, err
		}
		return t, d.CheckOwns(t)
	}
	for _, t := range open {
		same := slices.EqualFunc(t.Deliverables, sub.Plan.Deliverables, func(a *task.Deliverable, b plan.Deliverable) bool {
			return len(a.Plan.Differences(b)) == 0
		})
		if t.Session == sub.Session && (same || sub.PlanFile != "" && t.PlanFile == sub.PlanFile) {
			return t, nil
		}
	}
	return &task.Task{Worktree: d.Project.Worktree(), Session: sub.Session, PlanFile: sub.PlanFile}, nil
}

// revise gives t the plan p, which may add work but not alter what has started.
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
			problems = append(problems, fmt.Sprintf("%s: it has started in %s, so %s cannot change; use 'git dst rework', or add a deliverable", old.Name, t.ID, strings.Join(changed, ", ")))
		default:
			list = append(list, &task.Deliverable{Plan: planned, Name: planned.ID, Executor: executor(planned), State: task.Planned})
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

func executor(planned plan.Deliverable) routing.Executor {
	switch {
	case planned.Executor != routing.Auto:
		return planned.Executor
	case planned.Kind.Protected():
		return routing.Coordinator
	}
	return routing.Worker
}

// overlaps finds new work in t that would write where another open task may.
func overlaps(t *task.Task, others []*task.Task) (problems plan.Problems) {
	for _, work := range t.Deliverables {
		for _, other := range others {
			for _, theirs := range other.Deliverables {
				if other.ID == t.ID || work.Started() || !theirs.Open() {
					continue
				}
				if entry, ok := work.Plan.Writable().Overlap(theirs.Plan.Writable()); ok {
					problems = append(problems, fmt.Sprintf("%s.scope: %q overlaps the scope of %s, which is %s; finish or cancel that, or revise its plan with --task %s",
						work.Name, entry, other.Ref(theirs), theirs.State, other.ID))
				}
			}
		}
	}
	return problems
}

// merged returns the grants that a task has after the user gives more.
func merged(old, more task.Grants) task.Grants {
	flags := settings.Flags{}
	maps.Copy(flags, old.Flags)
	maps.Copy(flags, more.Flags)
	return task.Grants{Flags: flags, Include: slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Include, more.Include))))}
}
