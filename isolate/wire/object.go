package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// object is a JSON object that belongs to a wire's own structure.
type object map[string]json.RawMessage

// parseObject reads valid JSON that every parser reads alike. Parsers differ
// on which duplicate wins and on whether letter case matters, so it refuses
// both: the keys of every wire are lower-case ASCII.
func parseObject(raw []byte) (object, error) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil, errors.New("expected a JSON object")
	}
	o := object{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return nil, fmt.Errorf("key %.40q is not in lower case", key)
		}
		if o[key] != nil {
			return nil, fmt.Errorf("key %.40q is repeated", key)
		}
		var value json.RawMessage
		if err := dec.Decode(&value); err != nil {
			return nil, err
		}
		o[key] = value
	}
	return o, nil
}

// eachObject visits the objects in a list. Text and null hold none.
func eachObject(raw json.RawMessage, visit func(object) error) error {
	if len(raw) == 0 || raw[0] == '"' {
		return nil
	}
	var list []json.RawMessage
	if json.Unmarshal(raw, &list) != nil {
		return errors.New("expected text or a list")
	}
	for _, item := range list {
		o, err := parseObject(item)
		if err == nil {
			err = visit(o)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// has reports whether key is present and switches something on.
func (o object) has(key string) bool {
	return o[key] != nil && string(o[key]) != "null" && string(o[key]) != "false"
}

// streams reports whether o, a request, asks for a stream of events.
func (o object) streams() bool { return string(o["stream"]) == "true" }

// kind returns o's type, if it is one of those allowed.
func (o object) kind(allowed string) (string, error) {
	kind := "-"
	if raw := o["type"]; raw != nil && (json.Unmarshal(raw, &kind) != nil || kind == "-") || !listed(allowed, kind) {
		return "", fmt.Errorf("type %.40s", string(o["type"]))
	}
	return kind, nil
}

// without fails if o has any of the keys.
func (o object) without(keys string) error {
	for key := range strings.FieldsSeq(keys) {
		if o.has(key) {
			return fmt.Errorf("field %q", key)
		}
	}
	return nil
}

func listed(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

func quote(s string) json.RawMessage {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
