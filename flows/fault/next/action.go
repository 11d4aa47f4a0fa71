// Package next describes what a user or an agent can do next, as data. Errors,
// notices and a task's standing carry actions, and each door puts them in its own
// terms: commands on the command line, tool calls over MCP, buttons on the board.
package next

import "slices"

// Action is one way on: something that git dst does, or else only Text.
type Action struct {
	Verb    Verb     `json:"verb,omitempty"`
	Options []Option `json:"options,omitempty"`
	Refs    []string `json:"refs,omitempty"` // tasks, deliverables or attempts
	Args    []string `json:"args,omitempty"` // other operands, such as a setting and its value
	// Needs is text that only the user can supply, such as feedback.
	Needs Blank `json:"needs,omitempty"`
	// Text says what the verb is for, as in "to see why". With no verb it is the whole instruction.
	Text string `json:"text,omitempty"`
	// Follows says that this is done after the action before it, and not instead.
	Follows bool `json:"follows,omitempty"`
	// Apart says that this does not depend on the actions before it, and starts a sentence of its own.
	Apart bool `json:"apart,omitempty"`
	// Lead is the words that open that sentence, as in "to add it,".
	Lead string `json:"lead,omitempty"`
}

// Option is a choice that goes with a verb.
type Option struct {
	Name  OptionName `json:"name"`
	Value string     `json:"value,omitempty"`
}

// Do is an action that git dst cannot take for the user, in words that start in lower case: "move it, and accept again".
func Do(instruction string) Action { return Action{Text: instruction} }

// On returns the action of v on some tasks or deliverables, or on none.
func (v Verb) On(refs ...string) Action { return Action{Verb: v, Refs: refs} }

// With returns a with more options that take no value.
func (a Action) With(names ...OptionName) Action {
	for _, name := range names {
		a = a.Set(name, "")
	}
	return a
}

// Set returns a with one more option.
func (a Action) Set(name OptionName, value string) Action {
	a.Options = append(slices.Clip(a.Options), Option{name, value})
	return a
}

// Has reports whether a has an option.
func (a Action) Has(name OptionName) bool {
	return slices.ContainsFunc(a.Options, func(o Option) bool { return o.Name == name })
}

// Given returns a with more operands.
func (a Action) Given(args ...string) Action {
	a.Args = slices.Concat(a.Args, args)
	return a
}

// Asking returns a with a blank for the user to fill in.
func (a Action) Asking(blank Blank) Action {
	a.Needs = blank
	return a
}

// Saying returns a with words that follow it in a sentence: "to see why", "first".
func (a Action) Saying(text string) Action {
	a.Text = text
	return a
}

// Then returns a as the step after the action before it.
func (a Action) Then() Action {
	a.Follows = true
	return a
}

// Also returns a as the start of a new sentence.
func (a Action) Also() Action {
	a.Apart = true
	return a
}

// Introduced returns a as the start of a new sentence that opens with some words: "to add it,",
// "a maintainer can". After a colon, the command stands on a line of its own, to be copied.
func (a Action) Introduced(lead string) Action {
	a.Apart, a.Lead = true, lead
	return a
}

// Notice is something that the user should know, with what can be done about it.
type Notice struct {
	Text    string
	Actions []Action
}

// Notify tells the user something that is not a result.
type Notify func(text string, actions ...Action)
