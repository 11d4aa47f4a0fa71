package task

import (
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
)

// Message is feedback for an attempt that is running. No other attempt gets it.
type Message struct {
	Attempt int    `json:"attempt"`
	Text    string `json:"text"`
}

// Mail returns the messages for d's latest attempt.
func (d *Deliverable) Mail() (texts []string) {
	for _, m := range d.Messages {
		if m.Attempt == len(d.Attempts) {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Child is a role that a worker called on. What it wrote and spent is part of the worker's attempt.
type Child struct {
	Role     string          `json:"role"`
	Depth    int             `json:"depth"`
	Provider string          `json:"provider"`
	Model    string          `json:"model"`
	Effort   provider.Effort `json:"effort,omitempty"`
	Spend    relay.Spend     `json:"spend"`
}
