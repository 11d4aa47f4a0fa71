package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-dst/isolate/secret"
	"git-dst/isolate/wire"
)

// Set is the tools of one worker.
type Set struct {
	Names []string
	Limit int // bytes of one answer

	PlaceholderKey secret.Key
}

// Offer describes the tools to a model.
func (s Set) Offer() []wire.Function {
	var offer []wire.Function
	for _, t := range all() {
		if slices.Contains(s.Names, t.name) {
			offer = append(offer, wire.Function{Name: t.name, Description: t.description, Parameters: t.schema()})
		}
	}
	return offer
}

// Call runs a tool. Its answer is never empty; ok is false if it is a failure.
func (s Set) Call(ctx context.Context, call wire.FunctionCall) (answer string, ok bool) {
	t, known := find(call.Name)
	if !known || !slices.Contains(s.Names, t.name) {
		return s.failure(fmt.Errorf("there is no tool %q. The tools are: %s", call.Name, strings.Join(s.Names, ", "))), false
	}
	a, invented, err := t.parse([]byte(call.Arguments))
	if err == nil && len(invented) > 0 && (t.edits || t.name == Shell) { // without "append" or "workdir" it would do harm
		err = fmt.Errorf("there is no argument %.200q", invented[0])
	}
	if err != nil {
		return s.failure(fmt.Errorf("%w. Nothing was done. Call %s again with arguments that fit %s", err, t.name, t.schema())), false
	}
	a.key = s.PlaceholderKey
	out := NewBuffer(s.Limit)
	err = t.run(ctx, a, out)
	answer = out.String()
	if err != nil {
		answer = withLine(answer, s.failure(err))
	} else if answer == "" {
		answer = "(no output)"
	}
	if len(invented) > 0 { // the model may believe that it has ignored case
		answer = withLine(answer, fmt.Sprintf("[Ignored, since %s has no such argument: %.200s]", t.name, strings.Join(invented, ", ")))
	}
	return answer, err == nil
}

func (s Set) failure(err error) string { return Clip("Error: "+err.Error(), s.Limit) }

func withLine(text, line string) string {
	if text == "" {
		return line
	}
	return strings.TrimSuffix(text, "\n") + "\n" + line
}

func (t tool) parse(arguments []byte) (a args, invented []string, err error) {
	given, err := fields(arguments)
	if err != nil {
		return a, nil, fmt.Errorf("the arguments are not a JSON object (%w)", err)
	}
	for _, p := range t.parameters[:t.required] {
		if given[p.name] == nil {
			return a, nil, fmt.Errorf("argument %q is missing", p.name)
		}
	}
	err = json.Unmarshal(arguments, &a)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("argument %q cannot be a %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	remarks := []string{"description", "explanation", "justification", "reason"}
	understood := func(name string) bool { return t.kindOf(name) != "" || slices.Contains(remarks, name) }
	return a, slices.DeleteFunc(slices.Sorted(maps.Keys(given)), understood), err
}
