// Package tool owns the built-in worker's tools. They run inside the sandbox,
// which is what confines them; their job is to answer every call, however
// wrong, with something that the model can act on.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/secret"
)

// The names of the tools.
const (
	Read   = "read"
	Search = "search"
	Edit   = "edit"
	Write  = "write"
	Shell  = "shell"
)

// args has the arguments of every tool.
type args struct {
	Command, Path, Pattern string
	Old, New, Content      string
	Offset, Limit, Timeout int
	All                    bool

	key secret.Key // the model sees placeholders where a file has credentials
}

type parameter struct{ name, kind, description string }

type tool struct {
	name, description string
	parameters        []parameter
	required          int // so many of the first parameters
	edits             bool
	run               func(ctx context.Context, a args, out *Buffer) error
}

func all() []tool {
	path := parameter{"path", "string", ""}
	return []tool{{
		name:        Read,
		description: "Read a text file with line numbers, or list a directory.",
		parameters:  []parameter{path, {"offset", "integer", "First line, from 1"}, {"limit", "integer", "Number of lines"}},
		required:    1,
		run:         read,
	}, {
		name:        Search,
		description: "Find lines that match a Perl regular expression, in files that Git does not ignore.",
		parameters:  []parameter{{"pattern", "string", ""}, {"path", "string", "Directory, file or glob such as *.go"}},
		required:    1,
		run:         search,
	}, {
		name:        Edit,
		description: "Replace text in a file. old must match exactly, without line numbers, and only once unless all is true.",
		parameters:  []parameter{path, {"old", "string", ""}, {"new", "string", ""}, {"all", "boolean", ""}},
		required:    3,
		edits:       true,
		run:         edit,
	}, {
		name:        Write,
		description: "Create or overwrite a file, with its directories.",
		parameters:  []parameter{path, {"content", "string", ""}},
		required:    2,
		edits:       true,
		run:         write,
	}, {
		name:        Shell,
		description: "Run a command in a new shell at the repository root, with no input. Long output is cut in the middle.",
		parameters:  []parameter{{"command", "string", ""}, {"timeout", "integer", fmt.Sprint("Seconds; default ", DefaultTimeout)}},
		required:    1,
		run:         shell,
	}}
}

func find(name string) (tool, bool) {
	for _, t := range all() {
		if t.name == name {
			return t, true
		}
	}
	return tool{}, false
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

// kindOf returns the JSON type of a parameter, or "" if t has no such parameter.
func (t tool) kindOf(name string) string {
	if i := slices.IndexFunc(t.parameters, func(p parameter) bool { return p.name == name }); i >= 0 {
		return t.parameters[i].kind
	}
	return ""
}

// schema keeps the parameters in order: a model writes them so, and should name a file before its content.
func (t tool) schema() json.RawMessage {
	var properties, names []string
	for _, p := range t.parameters {
		about := ""
		if p.description != "" {
			about = fmt.Sprintf(`,"description":%q`, p.description)
		}
		properties = append(properties, fmt.Sprintf(`%q:{"type":%q%s}`, p.name, p.kind, about))
		names = append(names, p.name)
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":["%s"]}`, strings.Join(properties, ","), strings.Join(names[:t.required], `","`))
}
