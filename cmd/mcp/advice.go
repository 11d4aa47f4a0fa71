package mcp

import (
	"regexp"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
)

// forAgent rewords the advice in a message for a model that has our tools, and
// whose shell may be barred from our state. What no tool does stays a command.
func forAgent(message string) string {
	command := regexp.MustCompile(`([Rr]un )?'git dst (\w+)( --allow-failed| --allow-out-of-scope)?((?: [0-9a-f]{8}(?:/[\w.-]+)?)+)(?: "FEEDBACK")?'`)
	message = command.ReplaceAllStringFunc(message, func(text string) string {
		m := command.FindStringSubmatch(text)
		call := toolCall(m[2], m[3], strings.Fields(m[4]))
		if call == "" {
			return text
		}
		return strings.NewReplacer("Run", "Call", "run", "call").Replace(m[1]) + call
	})
	return strings.NewReplacer(
		"with --task", `with "task":`, "out --task", `out "task"`, "--allow-out-of-scope", "allow_out_of_scope",
		"--include PATH or --dirty adds them", `To add them, reject it and plan it anew with "include"`,
		"; 'git dst help plan' lists its fields", "",
	).Replace(message)
}

// toolCall returns the call that does what a command does to some TASK/NAME, or "".
func toolCall(verb, flag string, refs []string) string {
	a := next.Verb(verb).On(refs...)
	if flag != "" {
		a = a.With(next.OptionName(strings.TrimPrefix(flag, " --")))
	}
	if how, what := agent.AsToolCall(a); how == "call" {
		return what
	}
	return ""
}
