package provider

import (
	"fmt"
	"slices"
	"strings"
)

// Effort is how hard a model is asked to think. Empty leaves it to the model.
type Effort string

// The levels of effort that the program itself treats in some way.
const (
	Low    Effort = "low"
	Medium Effort = "medium"
	High   Effort = "high"
	Max    Effort = "max"
)

// Efforts returns the levels that can be asked for, lowest first. No model need have them all.
func Efforts() []Effort { return []Effort{"none", "minimal", Low, Medium, High, "xhigh", Max} }

// DefaultEffort returns the effort of work for which nobody chose one: high, if m is known to have that.
func (m Model) DefaultEffort() Effort {
	if m.has(High) {
		return High
	}
	return ""
}

// Level returns what to send to m for e. If m's levels are unknown, that is e,
// for the server to judge. A level that m lacks is an error, never replaced by
// a near one, except that medium is high, as DeepSeek itself reads it.
func (m Model) Level(e Effort) (Effort, error) {
	switch {
	case e == "" || len(m.Efforts) == 0 || m.has(e):
		return e, nil
	case e == Medium && m.has(High):
		return High, nil
	}
	return "", fmt.Errorf("the model has no effort %q: choose from %s", e, strings.Join(m.Efforts, ", "))
}

func (m Model) has(e Effort) bool { return slices.Contains(m.Efforts, string(e)) }
