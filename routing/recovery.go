package routing

import (
	"math"
	"time"
)

// trialLife is how long a trial waits to be launched.
const trialLife = time.Hour

// recovery rations the trials of a family that is vetoed for quality.
type recovery struct {
	Wait    int       `json:"wait,omitempty"`  // vetoed cases to go before the next trial
	Trial   string    `json:"trial,omitempty"` // the deliverable that holds the one trial
	Expires time.Time `json:"expires,omitzero"`
	Started bool      `json:"started,omitempty"`
}

// safe reports whether a failed trial of c would waste little.
func (c Card) safe() bool { return c.Risk == "low" && c.ScopeSize == "small" }

func (r *recovery) open(now time.Time) bool {
	return r.Trial != "" && (r.Started || now.Before(r.Expires))
}

// offer counts one vetoed case, and reports whether it is to be a trial.
func (r *recovery) offer(id string, card Card, rate float64, now time.Time) bool {
	if rate == 0 {
		return false
	}
	if r.Trial == id && r.open(now) { // planned again, with changes
		if !card.safe() {
			r.end(id)
		}
		return card.safe()
	}
	gap := int(min(math.Ceil(1/rate), math.MaxInt32)) - 1
	if r.Wait = min(r.Wait, gap); r.Wait > 0 || r.open(now) || !card.safe() {
		r.Wait = max(r.Wait-1, 0)
		return false
	}
	*r = recovery{Wait: gap, Trial: id, Expires: now.Add(trialLife)}
	return true
}

// start reports whether id still holds the trial, which then no longer expires.
func (r *recovery) start(id string, now time.Time) bool {
	if r.Trial != id || !r.open(now) {
		return false
	}
	r.Started = true
	return true
}

func (r *recovery) end(id string) {
	if r.Trial == id {
		*r = recovery{Wait: r.Wait}
	}
}
