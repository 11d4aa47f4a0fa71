package mcp

import (
	"slices"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
)

// advise words text and the actions that lead on from it, for a model that has our tools.
func advise(text string, actions ...next.Action) string {
	return next.Terms(agent.AsToolCall).Message(text, forModel(actions)...)
}

// forModel replaces the actions that would lead a model astray.
func forModel(actions []next.Action) (kept []next.Action) {
	for _, a := range actions {
		switch {
		case a.Verb == next.Help && slices.Equal(a.Args, []string{string(next.Plan)}):
			// The tool's schema lists a plan's fields.
		case a.Has(next.Include): // the flag is the user's alone, but a plan has such a field
			kept = append(kept, next.Do(`to add them, reject it and plan it anew with "include"`))
		default:
			kept = append(kept, a)
		}
	}
	return kept
}
