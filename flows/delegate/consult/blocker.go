package consult

import (
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// How much text a consult takes and keeps.
const (
	maxBlockerBytes = 64 << 10
	maxAdviceBytes  = 16 << 10
)

// Schema is a Blocker's JSON schema, for a model that may consult.
const Schema = `{"type":"object","required":["problem"],"properties":{"goal":{"type":"string"},"problem":{"type":"string"},"question":{"type":"string"},` +
	`"evidence":{"type":"array","items":{"type":"string"},"description":"Exact errors, paths and code"},` +
	`"tried":{"type":"array","items":{"type":"string"}},"constraints":{"type":"array","items":{"type":"string"}},` +
	`"evaluation":{"type":"string","description":"What came of the first advice"}}}`

// Blocker is what someone is stuck on.
type Blocker struct {
	Goal        string   `json:"goal"`
	Problem     string   `json:"problem"`
	Question    string   `json:"question"`
	Evidence    []string `json:"evidence"`
	Tried       []string `json:"tried"`
	Constraints []string `json:"constraints"`
	Evaluation  string   `json:"evaluation"` // of the first advice
}

func (b Blocker) check() error {
	switch {
	case strings.TrimSpace(b.Problem) == "":
		return fault.BadInput.Errorf("the problem is missing").Next(next.Do("say what blocks the work, and give the exact errors as evidence"))
	case len(b.prompt("")) > maxBlockerBytes:
		return fault.BadInput.Errorf("the blocker is described in more than %d KiB", maxBlockerBytes>>10).Next(next.Do("keep only the evidence that matters"))
	}
	return nil
}

// prompt puts the blocker to the advisor, with the advice that did not help, if any.
func (b Blocker) prompt(earlier string) string {
	var text strings.Builder
	text.WriteString("An engineer is blocked. Give the likeliest cause, what to look at to confirm it, the steps that fix it, " +
		"how to verify the fix, and when to stop and ask a person. Be brief and specific.\n")
	part := func(title string, items ...string) {
		if items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return strings.TrimSpace(item) == "" }); len(items) > 0 {
			fmt.Fprintf(&text, "\n## %s\n%s\n", title, strings.Join(items, "\n\n"))
		}
	}
	part("Goal", b.Goal)
	part("Problem", b.Problem)
	part("Evidence", b.Evidence...)
	part("Already tried", b.Tried...)
	part("Constraints", b.Constraints...)
	part("Your earlier advice", earlier)
	part("What came of it", b.Evaluation)
	part("Question", b.Question)
	return text.String()
}
