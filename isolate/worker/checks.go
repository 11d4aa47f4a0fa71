package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

// maxSendBacks is how often a report is turned down for a failing check.
const maxSendBacks = 3

// checks tracks which of a job's checks have run on the files as they are. It
// only gives the model a chance to mend its work: the checks that count run
// later, in another sandbox.
type checks struct {
	stale     bool // files may have changed since the model last saw every check
	ran       []string
	sendBacks int
}

// observe notes a tool call.
func (c *checks) observe(job Job, name, subject string) {
	switch {
	case name == tool.Shell && slices.Contains(job.Checks, strings.TrimSpace(subject)):
		c.ran = append(c.ran, strings.TrimSpace(subject))
	case name != tool.Read && name != tool.Search:
		c.stale, c.ran = true, nil
	}
}

// checked reports whether the model may finish with report. It runs the checks
// that the model has not run since its last change, and tells it of failures.
// A model that has seen a failure and reports anyway is taken at its word.
func (l *loop) checked(ctx context.Context, report string) bool {
	c := &l.checks
	if !c.stale || l.job.ReadOnly || missingIn(report) != "" || c.sendBacks == maxSendBacks || !slices.Contains(l.tools.Names, tool.Shell) {
		return true
	}
	c.stale = false
	var failures strings.Builder
	for _, check := range l.job.Checks {
		if slices.Contains(c.ran, check) {
			continue
		}
		arguments, _ := json.Marshal(map[string]string{"command": check}) // strings always encode
		if answer, ok := l.call(ctx, wire.FunctionCall{Name: tool.Shell, Arguments: string(arguments)}); !ok {
			fmt.Fprintf(&failures, "The check `%s` fails:\n  %s\n\n", check, strings.ReplaceAll(answer, "\n", "\n  "))
		}
	}
	if failures.Len() == 0 || ctx.Err() != nil {
		return true
	}
	c.sendBacks++
	l.tell(tool.Clip(failures.String(), l.tools.Limit) + "Fix that, or if you cannot, say why. Then give your whole report again.")
	return false
}
