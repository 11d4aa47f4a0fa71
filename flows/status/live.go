package status

import (
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// Activity is what a queued or running deliverable is doing.
type Activity struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started,omitzero"`
	Step    int       `json:"step"`
	Action  string    `json:"action"` // one printable line
	Spend   Spend     `json:"spend"`
}

// Monitor follows the workers of a task, in whichever process they run.
type Monitor struct {
	repo     *repo.Repo
	id       task.ID
	followed map[string]*followed // by attempt
}

type followed struct {
	Activity
	reader *transcript.Reader
}

// NewMonitor returns a Monitor of a task.
func NewMonitor(r *repo.Repo, id task.ID) *Monitor {
	return &Monitor{repo: r, id: id, followed: map[string]*followed{}}
}

// Now returns what each active deliverable is doing.
func (m *Monitor) Now() ([]Activity, error) {
	t, err := store.Current(m.repo.Ledger, m.id)
	if err != nil {
		return nil, err
	}
	var running, queued []Activity
	for _, d := range t.Deliverables {
		switch d.State {
		case task.Queued:
			queued = append(queued, Activity{ID: t.Ref(d), Action: "waiting for a slot"})
		case task.Running:
			running = append(running, m.follow(t, d))
		}
	}
	return append(running, queued...), nil
}

func (m *Monitor) follow(t *task.Task, d *task.Deliverable) Activity {
	a := d.Last()
	path := task.Path(t.ID, d.Name, a.N)
	f := m.followed[path]
	if f == nil {
		f = &followed{Activity{ID: t.Ref(d), Started: a.Started, Action: "preparing"}, transcript.NewReader(m.repo, t.ID, d.Name, a.N)}
		m.followed[path] = f
	}
	entries, _ := f.reader.Next() // what cannot be read now is read next time
	for _, e := range entries {
		if e.Spend != nil {
			f.Spend.Spend = f.Spend.Add(*e.Spend)
		} else if action := e.Action(); action != "" {
			f.Step, f.Action = max(f.Step, e.Step), action
		}
	}
	if a.Result != "" {
		f.Action = "running the checks"
	}
	return f.Activity
}
