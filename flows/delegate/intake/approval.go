package intake

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/gitstate/ledger"
)

// stage applies the rules of teams to a plan that is about to become t's. No plan can lift the need for approval.
func stage(t *task.Task, sub *Submission, s *settings.Settings) error {
	if sub.Revision != "" {
		if err := CheckStaged(t, sub.Revision); err != nil {
			return err
		}
	}
	// Another model may have another price, or none, so only the user may choose it.
	namesModel := slices.ContainsFunc(sub.Plan.Deliverables, func(d plan.Deliverable) bool { return d.Model != "" })
	if (sub.Plan.Approval || namesModel) && t.Approval == nil {
		t.Approval = &task.Approval{}
	}
	var problems plan.Problems
	for _, planned := range sub.Plan.Deliverables {
		if old := t.Get(planned.ID); planned.Role == "" || old != nil && old.Started() {
			continue
		}
		if _, err := models.For(s, planned); err != nil && (len(sub.Plan.Deliverables) == 1 || fault.KindOf(err) != fault.BadInput) {
			return err
		} else if err != nil {
			problems = append(problems, fmt.Sprintf("%s.role: %v", planned.ID, err))
		}
	}
	if planner := t.Planner(); planner != nil {
		if slices.ContainsFunc(sub.Plan.Deliverables, func(d plan.Deliverable) bool { return d.ID == planner.Name }) {
			problems = append(problems, planner.Name+".id: is taken by the task's planner; use another")
		}
		sub.Plan.Deliverables = slices.Insert(slices.Clone(sub.Plan.Deliverables), 0, planner.Plan)
	}
	return problems.Err()
}

// CheckStaged fails unless t's plan waits for approval and, if revision is given, is still that one.
func CheckStaged(t *task.Task, revision string) error {
	switch {
	case !t.Staged():
		return fault.Conflict.Errorf("%s has no plan that waits for approval; nothing was changed", t.ID).Next(next.Status.On(string(t.ID)))
	case revision != "" && !strings.EqualFold(strings.TrimSpace(revision), t.Revision()):
		return fault.Conflict.Errorf("the plan of %s has changed since revision %s; nothing was changed", t.ID, revision).
			Next(next.Plan.On().Set(next.Task, string(t.ID)).Saying("to read it again"))
	}
	return nil
}

// Approve launches a staged plan, which must still be the given revision, if
// there is one. It first checks every role that would start, so that all can start or none does.
func Approve(ctx context.Context, r *repo.Repo, t *task.Task, revision string, grants task.Grants) (*task.Task, error) {
	s, err := r.Settings(ctx, t.Grants.With(grants).Flags)
	if err != nil {
		return nil, err
	}
	if err := CheckStaged(t, revision); err != nil {
		return nil, err
	}
	var starting []plan.Deliverable
	for _, d := range t.Deliverables {
		if d.Can(task.Launch) {
			starting = append(starting, d.Plan)
		}
	}
	if err := models.ConfirmAll(ctx, s, starting); err != nil {
		return nil, err
	}
	confirmed := t.Revision()
	return Ask(ctx, r, task.Selection{Task: t}, grants, func(tx *ledger.Tx, t *task.Task, s *settings.Settings) error {
		if err := CheckStaged(t, confirmed); err != nil {
			return err
		}
		if planner := t.Planner(); planner != nil && planner.Active() {
			return fault.Conflict.Errorf("the plan of %s is being revised; nothing was changed", t.ID).Next(next.Wait.On(string(t.ID)))
		}
		t.Approval = &task.Approval{Revision: confirmed, At: time.Now().UTC()}
		tx.Say("%s: plan %s approved", t.ID, confirmed)
		if err := t.DismissPlanner(); err != nil {
			return err
		}
		return launch(t, t.Deliverables, s)
	})
}
