package worker

import (
	"encoding/json"
	"slices"
	"strings"

	"git-dst/isolate/wire"
)

// maxSlips is how many replies in a row may be of no use.
const maxSlips = 3

// slip is a kind of reply that is neither acted on nor kept.
type slip struct{ what, advice string }

// slipIn returns what is wrong with a reply, or nil.
func slipIn(reply wire.Reply) *slip {
	switch text := strings.TrimSpace(reply.Message.Content); {
	case reply.Truncated:
		return &slip{"ran past the output limit", "Think less at a time. Write the start of a large file, then add to it."}
	case len(reply.Message.ToolCalls) > 0:
		return nil
	case text == "":
		return &slip{"was empty", "Call a tool, or give your report."}
	case meantACall(text):
		return &slip{"ended without the tool call that it meant to make", "Make a real tool call, not one in text; or give your whole report."}
	}
	return nil
}

// meantACall reports whether text announces a call, or is one that the server
// failed to parse. Taken for a report, it would end the work half done.
func meantACall(text string) bool {
	var call struct{ Name, Arguments json.RawMessage }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(strings.Trim(text, "`"), "json")), &call) // most text is no JSON
	return call.Name != nil && call.Arguments != nil || slices.ContainsFunc(
		[]string{":", "：", "tool_call>", "calls>", "invoke>", "</function>"},
		func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// slipped asks for another reply. The output limit is raised only once: a reply
// that fills that too is most likely a model going round in circles, at full price.
func (l *loop) slipped(s slip, truncated bool) error {
	if l.slips++; l.slips > maxSlips {
		return stuckError("reply after reply " + s.what)
	}
	if truncated {
		l.output = l.job.outputLimit(2)
	}
	l.note("the reply %s", s.what)
	l.tell("Your reply " + s.what + ", and was discarded. " + s.advice)
	return nil
}
