package status

import (
	"git-dst/flows/task"
	"git-dst/routing"
)

// Summary counts recorded facts. It estimates no share and no saving.
type Summary struct {
	Accepted    int `json:"accepted"`    // worker results
	Reworks     int `json:"reworks"`     // attempts sent back
	Failures    int `json:"failures"`    // attempts that did not finish
	Rejected    int `json:"rejected"`    // worker results
	Cancelled   int `json:"cancelled"`   // deliverables
	Coordinator int `json:"coordinator"` // done by the coordinator or the person
	Native      int `json:"native"`      // done by a native agent
}

func (s *Summary) add(d *task.Deliverable) {
	switch {
	case d.DoneByHand() && d.Executor == routing.NativeAgent:
		s.Native++
	case d.DoneByHand():
		s.Coordinator++
	case d.State == task.Accepted:
		s.Accepted++
	case d.State == task.Rejected:
		s.Rejected++
	case d.State == task.Cancelled:
		s.Cancelled++
	}
	for _, v := range d.Verdicts {
		if v.Event == task.Rework {
			s.Reworks++
		}
	}
	for _, a := range d.Attempts {
		if a.Failure != nil && !a.Failure.Kind.Stopped() {
			s.Failures++
		}
	}
}
