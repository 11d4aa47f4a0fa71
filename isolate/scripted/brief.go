package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FromBrief is a stateless script that obeys the latest brief or feedback that
// has directives, each at the start of a line:
//
//	$ COMMAND        a step that runs a shell command
//	@tool NAME JSON  a step that calls a tool
//	@status 402      a step that refuses, however often it is asked
//	@say TEXT        a line of the final report; by default, the last tool output
//	@sleep 2s        delays every reply
//	@usage IN OUT    the tokens that every reply reports
func FromBrief(r Request) Step {
	var plan directives
	taken := 0
	for _, m := range r.messages {
		if m.assistant {
			taken++
			continue
		}
		// A runtime that cannot resume gets its old brief and the feedback in one message.
		for section := range strings.SplitSeq(m.text, "<feedback>\n") {
			found, err := parseDirectives(section)
			if err != nil {
				return Step{Status: http.StatusBadRequest, Say: err.Error()}
			}
			if found.present {
				plan, taken = found, 0
			}
		}
	}
	step := Step{Say: cmp.Or(strings.Join(plan.report, "\n"), r.ToolOutput, "Done.")}
	if taken < len(plan.steps) && (len(r.Tools) > 0 || plan.steps[taken].Status != 0) {
		step = plan.steps[taken]
	}
	step.Delay, step.Usage = plan.every.Delay, plan.every.Usage
	return step
}

type directives struct {
	present bool
	steps   []Step
	report  []string
	every   Step
}

func parseDirectives(text string) (directives, error) {
	var d directives
	for line := range strings.Lines(text) {
		word, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		var step Step
		var err error
		switch word {
		case "$":
			step.Shell = rest
		case "@tool":
			name, args, _ := strings.Cut(rest, " ")
			step.Tool, step.Args = name, json.RawMessage(args)
		case "@status":
			step.Status, err = strconv.Atoi(rest)
		case "@say":
			d.report = append(d.report, rest)
		case "@sleep":
			d.every.Delay, err = time.ParseDuration(rest)
		case "@usage":
			_, err = fmt.Sscan(rest, &d.every.Usage.Input, &d.every.Usage.Output)
		default:
			continue
		}
		if err != nil {
			return d, fmt.Errorf("directive %s: %w", word, err)
		}
		d.present = true
		if slices.Contains([]string{"$", "@tool", "@status"}, word) {
			d.steps = append(d.steps, step)
		}
	}
	return d, nil
}
