package mcp

import (
	"fmt"
	"regexp"
	"strings"

	"git-dst/flows/coordinator/agent"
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
	var id string
	names := make([]string, len(refs))
	for i, ref := range refs {
		id, names[i], _ = strings.Cut(ref, "/")
	}
	switch {
	case verb == "wait":
		return agent.WaitCall(id)
	case names[0] == "":
		return ""
	case verb == "show" || verb == "diff":
		return fmt.Sprintf(`show {"task":%q,"id":%q}`, id, names[0])
	case flag != "":
		return fmt.Sprintf(`%s,%q:true}`, strings.TrimSuffix(agent.ReviewCall(id, verb, names...), "}"), strings.ReplaceAll(strings.TrimPrefix(flag, " --"), "-", "_"))
	case verb == "accept" || verb == "rework" || verb == "cancel" || verb == "done":
		return agent.ReviewCall(id, verb, names...)
	}
	return ""
}
