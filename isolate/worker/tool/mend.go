package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-dst/isolate/wire"
)

// ourName returns our name for a tool or an argument that models know from other agents.
func ourName(theirs string) string {
	switch name := strings.ToLower(theirs); name {
	case "bash", "exec_command":
		return Shell
	case "grep":
		return Search
	case "read_file", "write_file", "edit_file":
		return strings.TrimSuffix(name, "_file")
	case "file", "file_path", "filepath":
		return "path"
	case "old_string", "oldstring", "old_str", "old_text":
		return "old"
	case "new_string", "newstring", "new_str", "new_text":
		return "new"
	case "replace_all", "replaceall":
		return "all"
	case "cmd":
		return "command"
	default:
		return name
	}
}

// Mend corrects the slips in a call that can mean only one thing, each of which
// would cost a step, and for a large file the price of writing it again. It
// returns any other call unchanged, for the provider's cache.
func Mend(call wire.FunctionCall) wire.FunctionCall {
	t, known := find(ourName(call.Name))
	if !known {
		return call
	}
	call.Name = t.name
	text := call.Arguments
	if !json.Valid([]byte(text)) {
		text = escapeControls(text)
	}
	given, err := fields(unquoted([]byte(text)))
	if inner := given["arguments"]; inner != nil && len(given) == 1 {
		given, err = fields(unquoted(*inner))
	}
	if err != nil {
		return call
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value, name := given[key], ourName(key)
		if value == nil || t.kindOf(name) == "" || name != key && given[name] != nil {
			continue
		}
		if bare := strings.ToLower(string(unquoted(*value))); t.kindOf(name) != "string" && json.Valid([]byte(bare)) {
			*value = json.RawMessage(bare)
		}
		delete(given, key)
		given[name] = value
	}
	mended, _ := json.Marshal(given) // it was JSON
	original, _ := fields([]byte(call.Arguments))
	if before, _ := json.Marshal(original); string(before) != string(mended) {
		call.Arguments = string(mended)
	}
	return call
}

// fields reads a JSON object. A null counts as absent.
func fields(object []byte) (given map[string]*json.RawMessage, err error) {
	err = json.Unmarshal(object, &given)
	return given, err
}

// unquoted returns what a JSON string holds, and any other value as it is.
func unquoted(value []byte) []byte {
	var text string
	_ = json.Unmarshal(value, &text) // not a string
	return []byte(cmp.Or(text, string(value)))
}

// escapeControls escapes the line breaks and tabs that stand raw inside JSON strings.
func escapeControls(text string) string {
	var out strings.Builder
	inString, escaped := false, false
	for _, c := range []byte(text) {
		if inString && c < ' ' && !escaped {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteByte(c)
		}
		inString = inString != (c == '"' && !escaped)
		escaped = c == '\\' && !escaped
	}
	return out.String()
}
