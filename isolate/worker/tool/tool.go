// Package tool owns the built-in worker's tools. They run inside the sandbox,
// which is what confines them; their job is to answer every call, however
// wrong, with something that the model can act on.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/provider"
)

// Shell is the name of the tool that runs commands.
const Shell = "shell"

// args has the arguments of every tool. Invented ones are ignored.
type args struct {
	Command, Path, Pattern string
	Old, New, Content      string
	Offset, Limit, Timeout int
	All                    bool
}

type tool struct {
	name, description string
	properties        string // of a JSON schema
	required          []string
	edits             bool
	run               func(ctx context.Context, a args, out *Buffer) error
}

func all() []tool {
	return []tool{{
		name:        "read",
		description: "Read a text file with line numbers, or list a directory.",
		properties:  `"path":{"type":"string"},"offset":{"type":"integer","description":"First line, from 1"},"limit":{"type":"integer","description":"Number of lines"}`,
		required:    []string{"path"},
		run:         read,
	}, {
		name:        "search",
		description: "Find lines that match an extended regular expression, in files that Git does not ignore.",
		properties:  `"pattern":{"type":"string"},"path":{"type":"string","description":"Directory, file or glob such as *.go"}`,
		required:    []string{"pattern"},
		run:         search,
	}, {
		name:        "edit",
		description: "Replace text in a file. old must match exactly, without line numbers, and only once unless all is true.",
		properties:  `"path":{"type":"string"},"old":{"type":"string"},"new":{"type":"string"},"all":{"type":"boolean"}`,
		required:    []string{"path", "old", "new"},
		edits:       true,
		run:         edit,
	}, {
		name:        "write",
		description: "Create or overwrite a file, with its directories.",
		properties:  `"path":{"type":"string"},"content":{"type":"string"}`,
		required:    []string{"path", "content"},
		edits:       true,
		run:         write,
	}, {
		name:        Shell,
		description: "Run a command in a new shell at the repository root, with no input. Long output is cut in the middle.",
		properties:  `"command":{"type":"string"},"timeout":{"type":"integer","description":"Seconds; default 600"}`,
		required:    []string{"command"},
		run:         shell,
	}}
}

// Names returns the names of all tools, or of those that do not edit.
func Names(readOnly bool) []string {
	var names []string
	for _, t := range all() {
		if !readOnly || !t.edits {
			names = append(names, t.name)
		}
	}
	return names
}

// Set is the tools of one worker.
type Set struct {
	Names []string
	Limit int // bytes of one answer
}

// Offer describes the tools to a model.
func (s Set) Offer() []provider.Tool {
	var offer []provider.Tool
	for _, t := range all() {
		if slices.Contains(s.Names, t.name) {
			offer = append(offer, provider.Tool{Type: "function", Function: provider.Function{Name: t.name, Description: t.description, Parameters: t.schema()}})
		}
	}
	return offer
}

func (t tool) schema() json.RawMessage {
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":["%s"]}`, t.properties, strings.Join(t.required, `","`))
}

// Call runs a tool. Its answer is never empty; ok is false if it is a failure.
func (s Set) Call(ctx context.Context, name, arguments string) (answer string, ok bool) {
	out := NewBuffer(s.Limit)
	err := s.call(ctx, name, arguments, out)
	answer = out.String()
	switch {
	case err == nil && answer == "":
		answer = "(no output)"
	case err != nil && answer == "":
		answer = Clip("Error: "+err.Error(), s.Limit)
	case err != nil:
		answer = strings.TrimSuffix(answer, "\n") + "\nError: " + err.Error()
	}
	return answer, err == nil
}

func (s Set) call(ctx context.Context, name, arguments string, out *Buffer) error {
	for _, t := range all() {
		if t.name != name || !slices.Contains(s.Names, name) {
			continue
		}
		a, err := t.parse(arguments)
		if err != nil {
			return fmt.Errorf("%w. Nothing was done. Call %s again with arguments that fit %s", err, name, t.schema())
		}
		return t.run(ctx, a, out)
	}
	return fmt.Errorf("there is no tool %q. The tools are: %s", name, strings.Join(s.Names, ", "))
}

func (t tool) parse(arguments string) (a args, err error) {
	var given map[string]*json.RawMessage
	if err := json.Unmarshal([]byte(arguments), &given); err != nil {
		return a, fmt.Errorf("the arguments are not a JSON object (%w)", err)
	}
	for _, name := range t.required {
		if given[name] == nil {
			return a, fmt.Errorf("argument %q is missing", name)
		}
	}
	err = json.Unmarshal([]byte(arguments), &a)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("argument %q cannot be a %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	return a, err
}
