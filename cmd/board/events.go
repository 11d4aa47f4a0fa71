package board

import (
	"net/http"
	"reflect"
	"time"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// activityPeriod is how often running workers are looked at. An idle project costs nothing.
const activityPeriod = 300 * time.Millisecond

// events sends "ledger" whenever the ledger may have changed, whoever changed
// it, and "activity" whenever a worker takes a step.
func (s *server) events(r *http.Request, send sender) error {
	changed, stop := supervisor.Watch(s.repo)
	defer stop()
	var monitors map[task.ID]*status.Monitor
	var sent map[string]status.Activity
	for {
		var tick <-chan time.Time
		if len(monitors) > 0 {
			tick = time.After(activityPeriod)
		}
		select {
		case <-r.Context().Done():
			return nil
		case <-changed:
			monitors = s.monitors(monitors)
			send("ledger", nil)
		case <-tick:
			s.settleCrashes(r)
		}
		if now := activities(monitors); !reflect.DeepEqual(now, sent) {
			sent = now
			send("activity", now)
		}
	}
}

// monitors returns one for each task that is at work, reusing the earlier ones.
func (s *server) monitors(earlier map[task.ID]*status.Monitor) map[task.ID]*status.Monitor {
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return nil // the page reads the ledger next, and is told
	}
	open, _ := store.Open(snapshot)
	monitors := map[task.ID]*status.Monitor{}
	for _, t := range open {
		if !t.Any(task.Queued, task.Running) {
			continue
		}
		if monitors[t.ID] = earlier[t.ID]; monitors[t.ID] == nil {
			monitors[t.ID] = status.NewMonitor(s.repo, t.ID)
		}
	}
	return monitors
}

func activities(monitors map[task.ID]*status.Monitor) map[string]status.Activity {
	all := map[string]status.Activity{}
	for _, m := range monitors {
		now, _ := m.Now() // what cannot be read now is read next time
		for _, a := range now {
			all[a.ID] = a
		}
	}
	return all
}

// settleCrashes settles the work of a supervisor that died, which writes nothing to say so.
func (s *server) settleCrashes(r *http.Request) {
	_ = supervisor.Recover(r.Context(), s.repo, s.notify) // every command tries again, and reports
}

// transcript sends an attempt's entries, and goes on while it runs.
func (s *server) transcript(r *http.Request, send sender) error {
	sel, err := s.repo.Resolve(r.PathValue("id"))
	if err != nil {
		return err
	}
	return status.Transcript(r.Context(), s.repo, sel, true, func(e transcript.Entry) {
		if e.Spend == nil {
			send("entry", e)
		}
	})
}
