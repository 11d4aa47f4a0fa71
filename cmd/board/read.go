package board

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/review"
	"git-dst/flows/route"
	"git-dst/flows/status"
	"git-dst/flows/status/timeline"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// partial is what could be read, beside what is wrong with the records that could not.
type partial[T any] struct {
	Value  T            `json:"value"`
	Damage fault.Report `json:"damage,omitzero"`
}

func partly[T any](value T, damage error) partial[T] {
	if damage != nil {
		return partial[T]{value, fault.ReportOf(damage)}
	}
	return partial[T]{Value: value}
}

type openTasks struct {
	Project string        `json:"project"`
	Tasks   []status.Task `json:"tasks"` // newest first
}

func (s *server) openTasks(*http.Request) (none partial[openTasks], err error) {
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return none, err
	}
	tasks, damage := store.Open(snapshot)
	open := openTasks{filepath.Base(s.repo.Project.Root), []status.Task{}}
	for _, t := range slices.Backward(tasks) {
		open.Tasks = append(open.Tasks, status.Describe(t))
	}
	return partly(open, damage), nil
}

func (s *server) closedTasks(r *http.Request) (none partial[timeline.Page], err error) {
	older, err := number(r, "older", 0, 1<<31-1)
	if err != nil {
		return none, err
	}
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return none, err
	}
	return partly(timeline.Closed(snapshot, r.FormValue("search"), older)), nil
}

func (s *server) spending(r *http.Request) (none partial[[]task.Charge], err error) {
	days, err := number(r, "days", 1, 366)
	if err != nil {
		return none, err
	}
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return none, err
	}
	return partly(timeline.Spending(snapshot, time.Now(), days)), nil
}

func (s *server) routing(*http.Request) (route.Stats, error) { return route.ReadStats(s.repo) }

// number reads a parameter, which is least if it is absent.
func number(r *http.Request, name string, least, most int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(r.FormValue(name), strconv.Itoa(least)))
	if err != nil || n < least || n > most {
		return 0, fault.BadInput.Errorf("%s must be a number from %d to %d", name, least, most)
	}
	return n, nil
}

// taskView is a task with what can be done to each of its deliverables, by name.
type taskView struct {
	status.Task
	Can map[string][]task.Event `json:"can"`
}

func (s *server) task(r *http.Request) (taskView, error) {
	sel, err := s.repo.Resolve(r.PathValue("id"))
	if err != nil {
		return taskView{}, err
	}
	view := taskView{status.Describe(sel.Task), map[string][]task.Event{}}
	for _, d := range sel.Task.Deliverables {
		offered := []task.Event{task.Accept, task.Rework, task.Reject, task.Launch, task.Resume, task.Done, task.Halt, task.Cancel}
		view.Can[d.Name] = slices.DeleteFunc(offered, func(e task.Event) bool { return !d.Can(e) })
	}
	return view, nil
}

// one finds the deliverable that a request names.
func (s *server) one(r *http.Request) (task.Selection, error) {
	sel, err := s.repo.Resolve(r.PathValue("id"))
	if err == nil {
		_, err = sel.One()
	}
	return sel, err
}

func (s *server) deliverable(r *http.Request) (*status.Detail, error) {
	sel, err := s.one(r)
	if err != nil {
		return nil, err
	}
	details, err := status.Details(s.repo, sel)
	if err != nil {
		return nil, err
	}
	return &details[0], nil
}

func (s *server) diff(r *http.Request) ([]*review.FileDiff, error) {
	sel, err := s.one(r)
	if err != nil {
		return nil, err
	}
	return review.FileDiffs(r.Context(), s.repo, sel)
}
