package provider

import (
	"fmt"
	"slices"
	"strings"
)

// Effort is how hard a model is asked to think. Empty leaves it to the model.
type Effort string

// The levels of effort.
const (
	Low  Effort = "low"
	High Effort = "high"
	Max  Effort = "max"
)

// ParseEffort reads a level. As at DeepSeek, medium is high.
func ParseEffort(s string) (Effort, error) {
	switch e := Effort(strings.ToLower(strings.TrimSpace(s))); e {
	case Low, High, Max:
		return e, nil
	case "medium":
		return High, nil
	}
	return "", fmt.Errorf("unknown effort %q: choose low, high or max", s)
}

// Level returns what to send to m for e: nothing if m has no levels. A level
// that m lacks is an error, never replaced by a near one.
func (m Model) Level(e Effort) (Effort, error) {
	if e == "" || len(m.Efforts) == 0 {
		return "", nil
	}
	if !slices.Contains(m.Efforts, string(e)) {
		return "", fmt.Errorf("the model has no effort %q: choose from %s", e, strings.Join(m.Efforts, ", "))
	}
	return e, nil
}
