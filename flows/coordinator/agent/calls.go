package agent

import (
	"fmt"
	"strings"
)

// Server is the name under which our MCP server is registered.
const Server = "dst"

// WaitCall spells out, for a model, the call of our tool that waits for a task.
func WaitCall[ID ~string](task ID) string { return fmt.Sprintf(`wait {"task":%q}`, task) }

// ReviewCall spells out the call that gives one verdict on some deliverables of a task.
func ReviewCall[ID, Verdict ~string](task ID, verdict Verdict, names ...string) string {
	reason := ""
	if verdict == "rework" {
		reason = `,"reason":"…"`
	}
	verdicts := make([]string, len(names))
	for i, name := range names {
		verdicts[i] = fmt.Sprintf(`{"id":%q,"verdict":%q%s}`, name, verdict, reason)
	}
	return fmt.Sprintf(`review {"task":%q,"verdicts":[%s]}`, task, strings.Join(verdicts, ","))
}
