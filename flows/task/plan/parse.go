package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/flows/settings/syntax"
	"git-dst/routing"
)

// Read reads a plan in JSON or TOML, fills in its defaults and validates it.
// A deliverable that names no executor gets the one given.
func Read(r io.Reader, executor routing.Executor) (Plan, error) {
	text, err := ReadText(r, "the plan")
	if err != nil {
		return Plan{}, err
	} else if !utf8.ValidString(text) {
		return Plan{}, Problems{"it is not UTF-8 text; save it as UTF-8"}.Err()
	}
	top, err := topLevel([]byte(text))
	if err != nil {
		return Plan{}, Problems{err.Error()}.Err()
	}
	var raw struct {
		Plan
		Deliverables []fields `json:"deliverables"`
	}
	var problems Problems
	top.decode(&raw, "plan", fieldNames[Plan](), &problems)
	if len(raw.Deliverables) > MaxDeliverables {
		return Plan{}, Problems{fmt.Sprintf("deliverables: there are %d, and the limit is %d", len(raw.Deliverables), MaxDeliverables)}.Err()
	}
	p := raw.Plan
	p.Deliverables = make([]Deliverable, len(raw.Deliverables))
	for i, f := range raw.Deliverables {
		f.decode(&p.Deliverables[i], fmt.Sprintf("deliverable %d", i+1), fieldNames[Deliverable](), &problems)
	}
	return p, append(problems, p.Complete(executor)...).Err()
}

// ReadFrom reads the plan of an agent's session, or with none a person's. Work that
// names no executor is routed for an agent, and for a person is a worker's.
func ReadFrom(r io.Reader, session string) (Plan, error) {
	if session != "" {
		return Read(r, routing.Auto)
	}
	return Read(r, routing.Worker)
}

// fields is an object whose values are decoded one by one, so that each can be reported.
type fields map[string]json.RawMessage

func topLevel(data []byte) (top fields, err error) {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		if err := syntax.CheckDepth(string(data)); err != nil {
			return nil, err
		}
		var document map[string]any
		if err := toml.Unmarshal(data, &document); err != nil {
			return nil, notTOML(string(data), err)
		}
		if _, single := document["deliverables"].(map[string]any); single {
			return nil, errors.New("deliverables: is a list; write [[deliverables]] above each, with two brackets")
		}
		if data, err = json.Marshal(document); err != nil {
			return nil, err
		}
	}
	err = json.Unmarshal(data, &top)
	if at, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(at.Offset-1, 0)], []byte("\n"))
		err = fmt.Errorf("json: line %d: %w%s", line, err, syntax.Hint(string(data), line))
	}
	return top, err
}

// notTOML explains a syntax error by what the text seems to be instead.
func notTOML(text string, err error) error {
	const form = "a plan is a TOML or JSON object"
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		name, _, _ := strings.Cut(line, "=")
		switch {
		case line == "" || line[0] == '#':
			continue
		case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/*"):
			return errors.New(form + "; JSON has no comments, and TOML's start with #")
		case line == "[", strings.HasPrefix(line, "[{"), json.Valid([]byte(text)) && line[0] == '[':
			return errors.New(form + `, and this is a list; write {"deliverables": [...]}`)
		case line[0] == '-', line[0] != '{' && strings.Contains(name, ":"):
			return errors.New(form + ", and this looks like YAML")
		}
		break
	}
	if strings.Contains(err.Error(), "'deliverables' has already been defined") {
		return fmt.Errorf("%w Write [[deliverables]] above each, with two brackets", err)
	}
	at, _ := errors.AsType[toml.ParseError](err)
	return fmt.Errorf("%s; %w%s", form, err, syntax.Hint(text, at.Position.Line))
}

func (f fields) decode(into any, where string, valid []string, problems *Problems) {
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(f)) {
		name := routing.Keyword(key)
		switch {
		case !slices.Contains(valid, name):
			problems.add(where, "unknown field %q; %s", key, fault.Choices(valid))
			continue
		case seen[name]:
			problems.add(where, "%s is given twice", name)
		}
		seen[name] = true
		decoder := json.NewDecoder(bytes.NewReader(fmt.Appendf(nil, `{%q:%s}`, name, f[key])))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(into)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			wanted := map[reflect.Kind]string{reflect.String: "text", reflect.Slice: "a list", reflect.Bool: "true or false", reflect.Int: "a whole number"}[mismatch.Type.Kind()]
			problems.add(where, "%s: has %s where %s belongs", name, mismatch.Value, cmp.Or(wanted, "a table"))
		} else if err != nil {
			problems.add(where, "%s: %s", name, strings.TrimPrefix(err.Error(), "json: "))
		}
	}
}

func fieldNames[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}
