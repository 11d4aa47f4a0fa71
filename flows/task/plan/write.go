package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"git-dst/routing"
)

// TOML returns p as a person would write it, for ReadFrom to read back.
func (p Plan) TOML() []byte {
	deliverables := p.Deliverables
	if p.Deliverables = nil; p.Classification == Substantial {
		p.Classification = ""
	}
	out := appendTable(nil, p)
	for _, d := range deliverables {
		if d.Executor == routing.Worker {
			d.Executor = ""
		}
		out = appendTable(append(out, "\n[[deliverables]]\n"...), d)
	}
	return out
}

// appendTable writes the fields that have a value. The TOML encoder would sort
// them, and put a long brief on one line.
func appendTable[T any](out []byte, table T) []byte {
	data, _ := json.Marshal(table) // strings and lists of them always encode
	var values map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&values)
	for _, name := range fieldNames[T]() {
		if value := values[name]; value != nil && value != "" {
			out = fmt.Appendf(out, "%s = %s\n", name, literal(value))
		}
	}
	return out
}

func literal(value any) string {
	var items []string
	switch v := value.(type) {
	case string:
		return quoted(v)
	case []any:
		for _, item := range v {
			items = append(items, literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] != nil {
				items = append(items, key+" = "+literal(v[key]))
			}
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return fmt.Sprint(value)
}

func quoted(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n' || r == '\t' || unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	if strings.Contains(text, "\n") {
		return `"""` + "\n" + b.String() + `"""`
	}
	return `"` + b.String() + `"`
}
