package next

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Command returns a as a command line, which is how every door's JSON gives it. With no verb it is "".
func (a Action) Command() string {
	if a.Verb == "" {
		return ""
	}
	words := []string{"git dst", string(a.Verb)}
	for _, o := range a.Options {
		if words = append(words, strings.Repeat("-", min(len(o.Name), 2))+string(o.Name)); o.Value != "" {
			words = append(words, quote(o.Value))
		}
	}
	words = append(words, a.Refs...)
	for _, arg := range a.Args {
		words = append(words, quote(arg))
	}
	if a.Needs != "" {
		words = append(words, `"`+string(a.Needs)+`"`)
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // only a NUL cannot be quoted
	return quoted
}

// Terms puts an action in a door's own terms: how it is taken, such as "run", and what to type or call.
type Terms func(Action) (how, what string)

// AsCommand is the terms of a shell.
func AsCommand(a Action) (how, what string) { return "run", "'" + a.Command() + "'" }

// Sentence words actions, without the last full stop: "Run A to see why, then B, or move the file".
// An action that is Apart starts another sentence, on a new line.
func (terms Terms) Sentence(actions []Action) string {
	var text strings.Builder
	for len(actions) > 0 {
		n := 1
		for n < len(actions) && !actions[n].Apart {
			n++
		}
		first := actions[0]
		sentence, stop := terms.clauses(actions[:n]), "."
		if n == 1 && strings.HasSuffix(first.Lead, ":") {
			sentence, stop = first.Lead+"\n  "+first.Command(), ""
		}
		initial, size := utf8.DecodeRuneInString(sentence)
		if size > 0 {
			text.WriteString(string(unicode.ToUpper(initial)) + sentence[size:])
		}
		if actions = actions[n:]; len(actions) > 0 {
			text.WriteString(stop + "\n")
		}
	}
	return text.String()
}

// clauses joins the actions of one sentence.
func (terms Terms) clauses(actions []Action) string {
	var sentence strings.Builder
	lastHow := ""
	for i, a := range actions {
		switch {
		case a.Lead != "":
			sentence.WriteString(a.Lead + " ")
		case i > 0 && a.Follows:
			sentence.WriteString(", then ")
		case i > 0:
			sentence.WriteString(", or ")
		}
		if a.Verb == "" {
			sentence.WriteString(a.Text)
			lastHow = ""
			continue
		}
		how, what := terms(a)
		if how != lastHow {
			sentence.WriteString(how + " ")
		}
		sentence.WriteString(strings.TrimSpace(what + " " + a.Text))
		lastHow = how
	}
	return sentence.String()
}

// Message is text, and on a line of its own the sentence of any actions. Text of several lines
// ends in a list or in what a program printed, and so gets no full stop.
func (terms Terms) Message(text string, actions ...Action) string {
	if len(actions) == 0 {
		return text
	}
	if !strings.HasSuffix(text, "?") && !strings.Contains(text, "\n") {
		text = strings.TrimSuffix(text, ".") + "."
	}
	return text + "\n" + terms.Sentence(actions)
}

// ForShell is Message for whoever has a shell.
func ForShell(text string, actions ...Action) string {
	return Terms(AsCommand).Message(text, actions...)
}
