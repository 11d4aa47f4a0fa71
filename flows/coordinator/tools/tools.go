// Package tools implements the MCP tools. Each combines several steps, because every
// call costs the agent a model request: one goes from a plan to its results, and one
// from verdicts to the work tree. None takes a grant, so none can widen access.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"git-dst/flows/delegate"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// Agent is a coordinator's session in a repository.
type Agent struct {
	Repo    *repo.Repo
	Session string
	Until   time.Time   // when to stop waiting; the workers carry on
	Notify  next.Notify // is told what a task's standing does not show
}

// Plan registers a plan in JSON, starts its workers and waits for them. If the plan
// names a task, its deliverables are added to that task's, or replace those of the same ID.
func (a Agent) Plan(ctx context.Context, document json.RawMessage) (*task.Task, error) {
	sub := intake.Submission{Session: a.Session, Launch: true}
	var fields map[string]json.RawMessage
	var revises string
	if json.Unmarshal(document, &fields) == nil && json.Unmarshal(fields["task"], &revises) == nil {
		delete(fields, "task")
		if revises != "" {
			t, err := a.take(revises)
			if err != nil {
				return nil, err
			}
			sub.Revises = t.ID
			extend(fields, t)
		}
		document, _ = json.Marshal(fields) // it was just decoded
	}
	var err error
	if sub.Plan, err = plan.ReadFrom(bytes.NewReader(document), a.Session); err != nil {
		return nil, err
	}
	t, err := intake.Register(ctx, a.Repo, sub)
	if err == nil {
		err = delegate.Start(ctx, a.Repo, t, a.Notify)
	}
	if err != nil {
		return nil, err
	}
	return a.await(ctx, t)
}

// extend completes a plan's fields with what they leave out of t's plan.
func extend(fields map[string]json.RawMessage, t *task.Task) {
	var given []json.RawMessage
	if json.Unmarshal(fields["deliverables"], &given) != nil {
		return // reading the plan says what is wrong
	}
	var all []json.RawMessage
	for _, planned := range t.Plan().Deliverables {
		kept, _ := json.Marshal(planned) // it came from JSON
		if i := slices.IndexFunc(given, func(d json.RawMessage) bool {
			var named struct{ ID string }
			return json.Unmarshal(d, &named) == nil && named.ID == planned.ID
		}); i >= 0 {
			kept, given = given[i], slices.Concat(given[:i], given[i+1:])
		}
		all = append(all, kept)
	}
	fields["deliverables"], _ = json.Marshal(append(all, given...))
	if fields["title"] == nil {
		fields["title"], _ = json.Marshal(t.Title)
	}
}

// Wait starts whatever of a task is only planned, and waits for its workers.
func (a Agent) Wait(ctx context.Context, id string) (*task.Task, error) {
	t, err := a.take(id)
	if err == nil && slices.ContainsFunc(t.Deliverables, func(d *task.Deliverable) bool { return d.Can(task.Launch) }) {
		t, err = intake.Launch(ctx, a.Repo, task.Selection{Task: t}, task.Grants{})
	}
	if err != nil {
		return nil, err
	}
	return a.resume(ctx, t)
}

// take returns a task, making it this session's if it was another's.
// A person's task stays theirs: it may carry grants that no agent was given.
func (a Agent) take(id string) (*task.Task, error) {
	sel, err := a.Repo.Resolve(id)
	if err != nil {
		return nil, err
	}
	switch t := sel.Task; t.Session {
	case "":
		return nil, fault.BadInput.Errorf("%s is the user's own task", t.ID).
			Next(next.Do("plan another"), next.Do("leave it to them"))
	case a.Session:
		return t, a.Repo.CheckOwns(t)
	}
	return store.Update(a.Repo.Ledger, sel.Task.ID, func(tx *ledger.Tx, t *task.Task) error {
		tx.Say("%s: taken over by another session", t.ID)
		t.Session = a.Session
		return a.Repo.CheckOwns(t)
	})
}

// resume starts whatever of t can run, and waits for it.
func (a Agent) resume(ctx context.Context, t *task.Task) (*task.Task, error) {
	if _, err := supervisor.Continue(a.Repo, t); err != nil {
		return nil, err
	}
	return a.await(ctx, t)
}

func (a Agent) await(ctx context.Context, t *task.Task) (*task.Task, error) {
	limited, cancel := context.WithDeadline(ctx, a.Until)
	defer cancel()
	t, err := supervisor.Wait(limited, a.Repo, t.ID, nil)
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		return t, ctx.Err()
	}
	return t, err
}
