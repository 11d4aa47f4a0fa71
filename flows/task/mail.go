package task

import (
	"slices"
)

// Message is feedback for an attempt that is running. No other attempt gets it.
type Message struct {
	Attempt int    `json:"attempt"`
	Text    string `json:"text"`
}

// Mail returns the messages for d's latest attempt.
func (d *Deliverable) Mail() []string { return d.mailFor(len(d.Attempts)) }

func (d *Deliverable) mailFor(attempt int) (texts []string) {
	for _, m := range d.Messages {
		if m.Attempt == attempt {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// MissedMail reports whether d's latest attempt left a message unheard, or one
// that the plan repaired before anyone could be told.
func (d *Deliverable) MissedMail() bool {
	for _, a := range slices.Backward(d.Attempts) {
		if len(d.mailFor(a.N)) > a.Heard {
			return true
		}
		if !d.repaired(a.N - 1) {
			break
		}
	}
	return false
}
