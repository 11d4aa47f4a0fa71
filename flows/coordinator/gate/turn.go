package gate

import (
	"time"
)

// turn is a session's notes on the current request. They are not in the ledger:
// every prompt rewrites them, and without them the gate only asks less.
type turn struct {
	HasTools  bool      // the session has called one of ours
	NoSandbox bool      // when the session started
	Refused   time.Time // when the provider last refused the account

	Began    time.Time
	Planned  bool     // known to have a plan, so that reading need not consult the ledger
	Edits    []string // the files written without one
	Reminded []string
	Blocked  bool   // Stop has sent the agent back during this request
	Reported string // what Stop last found; it is not raised twice
	Meter    *meter
}

// since is when the request began. Where no prompt was seen, an hour stands for it.
func (t turn) since() time.Time {
	if t.Began.IsZero() {
		return time.Now().Add(-time.Hour)
	}
	return t.Began
}

func (s *session) readTurn() (t turn) {
	if !s.notes(turnNotes).read(&t) {
		return turn{}
	}
	return t
}

func (s *session) writeTurn(t turn) error { return s.notes(turnNotes).write(t) }
