// Package status describes tasks for every door: what state each deliverable is in,
// what it has cost, and what needs the user next.
package status

import (
	"errors"
	"slices"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/flows/task/store"
	"git-dst/gitstate/clone"
	"git-dst/isolate/relay"
	"git-dst/routing"
)

// Task is a task at a glance.
type Task struct {
	ID           task.ID       `json:"id"`
	Title        string        `json:"title"`
	Worktree     string        `json:"worktree,omitempty"`
	Created      time.Time     `json:"created"`
	Closed       time.Time     `json:"closed,omitzero"`
	BestOf       bool          `json:"best_of,omitempty"` // the deliverables are alternatives, best first
	Spend        Spend         `json:"spend"`
	Deliverables []Deliverable `json:"deliverables"`      // each after those it needs
	Next         string        `json:"next,omitempty"`    // the first of Actions, as a command
	Actions      []next.Action `json:"actions,omitempty"` // what is most worth doing
	Summary      Summary       `json:"summary"`
}

// Deliverable is a deliverable at a glance.
type Deliverable struct {
	ID          string           `json:"id"`
	Name        string           `json:"name"`
	Title       string           `json:"title"`
	Kind        routing.Kind     `json:"kind"`
	Executor    routing.Executor `json:"executor"`
	KeptBecause []routing.Reason `json:"kept_because,omitempty"`
	Needs       []string         `json:"needs,omitempty"`
	State       task.State       `json:"state"`
	standing.Standing
	Attempts     int           `json:"attempts"`
	Seconds      float64       `json:"seconds"` // of all attempts
	Spend        Spend         `json:"spend"`
	Stat         *clone.Stat   `json:"stat,omitempty"` // of the latest result, if it may write
	OutOfScope   int           `json:"out_of_scope,omitempty"`
	Dropped      int           `json:"dropped,omitempty"`
	Checks       task.Outcome  `json:"checks"`
	Disputed     bool          `json:"disputed,omitempty"` // a reviewer objects to its latest result
	Failure      *task.Failure `json:"failure,omitempty"`
	Placeholders []string      `json:"placeholders,omitempty"` // files that hold a masked credential's, and block it
	task.IgnoredFiles
}

// Spend is what requests have used. Its cost is in millionths of a US dollar.
type Spend struct{ relay.Spend }

// String is the cost, as exactly as it is known.
func (s Spend) String() string {
	switch {
	case s.Unpriced:
		return "cost unknown"
	case s.Estimated > 0:
		return "at most " + s.Cost.String()
	}
	return s.Cost.String()
}

// Describe returns t at a glance.
func Describe(t *task.Task) Task {
	o := Task{ID: t.ID, Title: t.Title, Worktree: t.Worktree, Created: t.Created, Closed: t.Closed, BestOf: t.Experiment != nil, Spend: Spend{t.Spend()}}
	standings := standing.All(t)
	for _, d := range t.Ordered(t.Deliverables...) {
		o.Deliverables = append(o.Deliverables, describe(t, d, standings[d.Name]))
		o.Summary.add(d)
	}
	if t.Closed.IsZero() {
		o.Actions = o.mostUrgent()
	}
	if len(o.Actions) > 0 {
		o.Next = o.Actions[0].Command()
	}
	return o
}

func describe(t *task.Task, deliverable *task.Deliverable, s standing.Standing) Deliverable {
	d := Deliverable{
		ID: t.Ref(deliverable), Name: deliverable.Name, Title: deliverable.Plan.Title(), Kind: deliverable.Plan.Kind, Executor: deliverable.Executor, Needs: deliverable.Plan.Needs,
		KeptBecause: deliverable.KeptBecause, State: deliverable.State, Standing: s, Attempts: len(deliverable.Attempts), Spend: Spend{deliverable.Spend()}, Checks: task.Unchecked,
	}
	for _, a := range deliverable.Attempts {
		ended := a.Ended
		if ended.IsZero() {
			ended = time.Now()
		}
		d.Seconds += ended.Sub(a.Started).Round(time.Millisecond).Seconds()
	}
	if deliverable.In(task.Failed, task.Halted) && deliverable.Last() != nil {
		d.Failure = deliverable.Last().Failure
	}
	if a := deliverable.Result(); a != nil && !deliverable.DoneByHand() && !deliverable.Active() {
		d.OutOfScope, d.Dropped, d.Checks = a.OutOfScope, len(a.Dropped), a.Checks.Outcome()
		d.Disputed, d.Placeholders = t.Disputed(deliverable), a.Placeholders
		if a.IgnoredTree != "" {
			d.IgnoredFiles = a.IgnoredFiles
		}
		if deliverable.Plan.Kind.Writes() {
			d.Stat = &a.Stat
		}
	}
	return d
}

// List describes the work tree's open tasks, oldest first, or else its latest.
// With all, it describes every task of the project. A damaged record hides no
// other: the rest are returned along with the error.
func List(r *repo.Repo, all bool) ([]Task, error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return nil, err
	}
	tasks, err := store.Open(s)
	if all {
		closed, closedErr := store.Closed(s)
		tasks, err = append(closed, tasks...), errors.Join(err, closedErr)
	} else {
		tasks = slices.DeleteFunc(tasks, func(t *task.Task) bool { return t.Worktree != r.Project.Worktree() })
	}
	if len(tasks) == 0 {
		if latest, _ := store.Resolve(s, r.Project.Worktree()); latest.Task != nil {
			tasks = append(tasks, latest.Task)
		}
	}
	list := make([]Task, len(tasks))
	for i, t := range tasks {
		list[i] = Describe(t)
	}
	return list, err
}

// Elsewhere counts the open tasks of the project's other work trees.
func Elsewhere(r *repo.Repo) int {
	s, err := r.Ledger.Read()
	if err != nil {
		return 0
	}
	open, _ := store.Open(s) // List reports the damage
	return len(slices.DeleteFunc(open, func(t *task.Task) bool { return t.Worktree == r.Project.Worktree() }))
}

// Trouble returns the kind of failure among the named deliverables of t, or all
// of them, or nothing if all is well.
func (t Task) Trouble(names ...string) fault.Kind {
	if t.BestOf && len(names) == 0 {
		names = []string{t.Deliverables[0].Name}
	}
	var worst fault.Kind
	for _, d := range t.Deliverables {
		switch {
		case len(names) > 0 && !slices.Contains(names, d.Name):
		case d.Failure != nil:
			return d.Failure.Kind
		case d.State == task.Halted:
			worst = fault.Interrupted
		case (d.State == task.Ready && d.Checks == task.ChecksFailed || d.Label == standing.Unsatisfied) && worst == "":
			worst = fault.Unverified
		}
	}
	return worst
}

// Only returns t with just the named deliverables.
func (t Task) Only(names []string) Task {
	t.Deliverables = slices.DeleteFunc(slices.Clone(t.Deliverables), func(d Deliverable) bool { return !slices.Contains(names, d.Name) })
	return t
}
