package board

import (
	"net/http"
	"reflect"
	"time"

	"git-dst/flows/overview"
	"git-dst/flows/run"
	"git-dst/flows/task"
	"git-dst/flows/transcript"
)

// activityPeriod is how often running workers are looked at. An idle project costs nothing.
const activityPeriod = 300 * time.Millisecond

// events sends "ledger" whenever the ledger may have changed, whoever changed
// it, and "activity" whenever a worker takes a step.
func (s *server) events(r *http.Request, send sender) error {
	changed, stop := run.Watch(s.desk)
	defer stop()
	var monitors map[task.ID]*overview.Monitor
	var sent map[string]overview.Activity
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
func (s *server) monitors(earlier map[task.ID]*overview.Monitor) map[task.ID]*overview.Monitor {
	snapshot, err := s.desk.Ledger.Read()
	if err != nil {
		return nil // the page reads the ledger next, and is told
	}
	open, _ := task.Open(snapshot)
	monitors := map[task.ID]*overview.Monitor{}
	for _, t := range open {
		if !t.Any(task.Queued, task.Running) {
			continue
		}
		if monitors[t.ID] = earlier[t.ID]; monitors[t.ID] == nil {
			monitors[t.ID] = overview.NewMonitor(s.desk, t.ID)
		}
	}
	return monitors
}

func activities(monitors map[task.ID]*overview.Monitor) map[string]overview.Activity {
	all := map[string]overview.Activity{}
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
	notices, _ := run.Recover(r.Context(), s.desk) // every command tries again, and reports
	for _, notice := range notices {
		s.notify(notice)
	}
}

// transcript sends an attempt's entries, and goes on while it runs.
func (s *server) transcript(r *http.Request, send sender) error {
	sel, err := s.desk.Resolve(r.PathValue("id"))
	if err != nil {
		return err
	}
	return overview.Transcript(r.Context(), s.desk, sel, true, func(e transcript.Entry) {
		if e.Spend == nil {
			send("entry", e)
		}
	})
}
