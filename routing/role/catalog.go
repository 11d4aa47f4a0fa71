package role

import (
	"fmt"
	"slices"
	"strings"
)

// Model is a model that a provider offers.
type Model struct {
	ID      string   `json:"id"`
	Efforts []string `json:"efforts,omitempty"`
}

// Find returns the model called id, or an error that lists those there are.
func Find(offered []Model, id string) (Model, error) {
	const mostShown = 40
	var ids []string
	for _, m := range offered {
		if m.ID == id {
			return m, nil
		}
		ids = append(ids, m.ID)
	}
	if len(ids) > mostShown {
		ids = append(ids[:mostShown], fmt.Sprintf("and %d more", len(ids)-mostShown))
	}
	if len(ids) == 0 {
		return Model{}, fmt.Errorf("it lists no model, so not %q", id)
	}
	return Model{}, fmt.Errorf("it has no model %q; use one of %s", id, strings.Join(ids, ", "))
}

// CheckEffort fails unless m takes effort, or effort is left to m.
func (m Model) CheckEffort(effort string) error {
	switch {
	case effort == "" || slices.Contains(m.Efforts, effort):
		return nil
	case len(m.Efforts) == 0:
		return fmt.Errorf("it lists no efforts for %s and the settings declare none, so not %q", m.ID, effort)
	}
	return fmt.Errorf("its model %s has no effort %q; use one of %s", m.ID, effort, strings.Join(m.Efforts, ", "))
}

// Escalation returns the two distinct efforts at which m advises on a blocker:
// the lowest two from medium up, or failing that its highest two.
func (m Model) Escalation() ([]string, error) {
	ladder := []string{"minimal", "low", "medium", "high", "xhigh", "max"}
	medium := slices.Index(ladder, "medium")
	var levels []string
	for rung, level := range slices.Backward(ladder) {
		if slices.Contains(m.Efforts, level) && (rung >= medium || len(levels) < 2) {
			levels = slices.Insert(levels, 0, level)
		}
	}
	if len(levels) < 2 {
		return nil, fmt.Errorf("its model %s has fewer than two of the efforts %s", m.ID, strings.Join(ladder, ", "))
	}
	return levels[:2], nil
}

// String is m's name and efforts.
func (m Model) String() string {
	if len(m.Efforts) == 0 {
		return m.ID
	}
	return fmt.Sprintf("%s (%s)", m.ID, strings.Join(m.Efforts, ", "))
}
