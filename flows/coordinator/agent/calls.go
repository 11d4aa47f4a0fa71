package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/fault/next"
)

// Placeholder stands in a call for text that the model must supply.
const Placeholder = "…"

// Examples of the arguments of the tool plan. Routing gives each deliverable to whom it is meant for.
const (
	features = `"coupling":"local","clarity":"clear","risk":"low"}`
	writing  = `"deliverables":[{"id":"NAME","brief":"…","scope":["PATH"],"checks":["COMMAND"],"features":{"operation":"fix",` + features + `}]`

	// ResearchPlan has a worker read.
	ResearchPlan = `plan {"deliverables":[{"id":"NAME","kind":"research","brief":"…","scope":["PATH"],"acceptance":["…"],` +
		`"features":{"operation":"review",` + features + `}]}`
	// NativePlan has one of the agent's own subagents read.
	NativePlan = `plan {"deliverables":[{"id":"NAME","kind":"research","brief":"…","executor":"native-agent","delegation_reason":"…",` +
		`"native_exception":{"code":"explicit_user_request","evidence":"…"}}]}`
)

// AsToolCall is the [next.Terms] of a model that has our MCP tools, and whose
// shell may be barred from our state. What no tool does stays a command.
func AsToolCall(a next.Action) (how, what string) {
	if call, ok := toolCall(a); ok {
		return "call", call
	}
	return next.AsCommand(a)
}

// Spell returns what the model is to call for a, or else to run.
func Spell(a next.Action) string {
	_, what := AsToolCall(a)
	return what
}

func toolCall(a next.Action) (string, bool) {
	task, names := oneTask(a.Refs)
	switch a.Verb {
	case next.Plan:
		return planCall(a)
	case next.Solo:
		return soloCall(a), true
	case next.Wait:
		return fmt.Sprintf(`wait {"task":%q}`, task), task != ""
	case next.Show, next.Diff:
		if len(names) > 0 {
			return fmt.Sprintf(`show {"task":%q,"id":%q}`, task, names[0]), true
		}
	case next.Accept, next.Rework, next.Reject, next.Cancel, next.Done:
		arguments, ok := reviewArguments(a.Options)
		return reviewCall(task, string(a.Verb), names, arguments), ok && len(names) > 0
	}
	return "", false
}

// oneTask takes refs apart. It returns no task unless they are all of one, and no names unless each has one.
func oneTask(refs []string) (task string, names []string) {
	for i, ref := range refs {
		id, name, _ := strings.Cut(ref, "/")
		if i > 0 && id != task {
			return "", nil
		}
		task, names = id, append(names, name)
	}
	if slices.Contains(names, "") {
		return task, nil
	}
	return task, names
}

// NewPlan is the action of registering a plan. With the option [next.Task] it revises that task's.
func NewPlan() next.Action { return next.Plan.On().Given("-") }

func planCall(a next.Action) (string, bool) {
	switch {
	case len(a.Args) == 0: // it only reads or edits a staged plan
	case len(a.Options) == 0:
		return "plan {" + writing + "}", true
	case len(a.Options) == 1 && a.Has(next.Task):
		return fmt.Sprintf(`plan {"task":%q,%s}`, a.Options[0].Value, writing), true
	}
	return "", false
}

func soloCall(a next.Action) string {
	var arguments, users []string
	for _, o := range a.Options {
		switch o.Name {
		case next.Why:
			arguments = append(arguments, fmt.Sprintf(`"why":%q`, o.Value))
		case next.Users:
			users = append(users, o.Value)
		}
	}
	if len(a.Args) > 0 {
		arguments = append(arguments, `"scope":`+List(a.Args))
	}
	if len(users) > 0 {
		arguments = append(arguments, `"users":`+List(users))
	}
	return "solo {" + strings.Join(arguments, ",") + "}"
}

// reviewArguments returns options as further arguments of the tool review, if it has them all.
func reviewArguments(options []next.Option) (arguments string, ok bool) {
	for _, o := range options {
		switch o.Name {
		case next.AllowFailed:
			arguments += `,"allow_failed":true`
		case next.AllowOutOfScope:
			arguments += `,"allow_out_of_scope":true`
		default:
			return "", false
		}
	}
	return arguments, true
}

// AnyVerdict spells a call of the tool review with the verdict left open.
func AnyVerdict(task string) string { return reviewCall(task, Placeholder, []string{Placeholder}, "") }

func reviewCall(task, verdict string, names []string, arguments string) string {
	reason := ""
	if verdict == string(next.Rework) {
		reason = `,"reason":"` + Placeholder + `"`
	}
	verdicts := make([]string, len(names))
	for i, name := range names {
		verdicts[i] = fmt.Sprintf(`{"id":%q,"verdict":%q%s}`, name, verdict, reason)
	}
	return fmt.Sprintf(`review {"task":%q,"verdicts":[%s]%s}`, task, strings.Join(verdicts, ","), arguments)
}

// List quotes the first few of some paths, which may hold anything, as a model would pass them to a tool.
func List(paths []string) string {
	const most = 20
	text, _ := json.Marshal(paths[:min(len(paths), most)]) // strings always encode
	return string(text)
}
