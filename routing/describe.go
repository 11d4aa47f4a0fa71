package routing

import (
	"fmt"
	"strings"
)

// Explain puts reasons in one line, with the first step to take.
func Explain(reasons []Reason) string {
	messages := make([]string, len(reasons))
	for i, r := range reasons {
		messages[i] = r.Message
	}
	line := strings.Join(messages, "; ")
	if len(reasons) > 0 && reasons[0].Next != "" {
		line += ". " + reasons[0].Next
	}
	return line
}

// Public returns d less what shadow mode keeps to itself.
func (d Decision) Public() Decision {
	if d.Mode == ModeShadow {
		d.Recommended, d.Reasons, d.Estimate = "", d.Reasons[:1], Estimate{}
	}
	return d
}

// Describe puts d in a few lines for people, with those of its reasons that are to be shown.
func (d Decision) Describe(shown []Reason) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (requested: %s", d.Resolved, d.Requested)
	if d.Requested == Auto && d.Recommended != d.Resolved && d.Recommended != "" {
		fmt.Fprintf(&b, "; recommended: %s", d.Recommended)
	}
	b.WriteString(")\n")
	for _, r := range shown {
		fmt.Fprintf(&b, "%s: %s\n", r.Code, Explain([]Reason{r}))
	}
	fmt.Fprintf(&b, "family: %s\n", d.Card.Family())
	var known []string
	traits := Traits()
	for i, value := range d.Card.fields() {
		if *value != Unknown {
			known = append(known, traits[i].Name+"="+*value)
		}
	}
	fmt.Fprintf(&b, "traits: %s\n", strings.Join(known, " "))
	if e := d.Estimate; e.LocalWeight+e.ExternalWeight > 0 {
		fmt.Fprintf(&b, "record: %s accepted, from a weight of %.1f here and %.1f imported\n", e.Rate(), e.LocalWeight, e.ExternalWeight)
	}
	return b.String()
}

// Rate is the acceptance with its interval, in percent.
func (e Estimate) Rate() string {
	return fmt.Sprintf("%.0f%% (%.0f–%.0f%%)", 100*e.Acceptance, 100*e.Lower, 100*e.Upper)
}

// String is the mean, or says that it is unknown.
func (c MeanCost) String() string {
	if c.Weight == 0 {
		return Unknown
	}
	return fmt.Sprintf("$%.4f", c.USD)
}
