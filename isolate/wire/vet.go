package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"
)

// These hold on every wire, since gateways accept the fields of one wire on another.
const (
	// Requests for the provider to act, or to draw on what it has stored.
	// Dropping them would be safe, but would hide that they are refused.
	refusedFields = "web_search_options search_parameters plugins mcp_servers container " +
		"previous_response_id conversation prompt background"
	// Keys by which a message or a part, of whatever type, can name something
	// for the provider to fetch or run.
	refusedInItems = "url image_url video_url audio_url file_url file_id file images audio"
	// How far lists may nest: messages, parts, and the parts of a tool result.
	maxDepth = 3
)

// rules say what a request on one wire may hold. Lists of names are separated by spaces.
type rules struct {
	conversation string // the field that holds the messages
	system       string // the field, if any, that holds the system prompt apart from them
	passed       string // other fields that go through; the rest are dropped
	limits       string // fields in which a worker may ask for an output limit
	items        string // types of message and content part; "-" is no type
	modelItems   string // those of them that a model writes although they have no role
	tools        string // types of tool that the worker itself runs
}

func (r rules) passes(field string) bool {
	return field != "" && (field == r.conversation || field == r.system || listed(r.passed, field))
}

// Vet checks the body of a worker's request against the rules of r's wire.
func (r Route) Vet(body []byte) (*Call, error) {
	if !utf8.Valid(body) || !json.Valid(body) {
		return nil, errors.New("the body is not JSON")
	}
	all, err := parseObject(body)
	if err != nil {
		return nil, err
	}
	if all.has("n") && string(all["n"]) != "1" {
		return nil, errors.New("more than one completion")
	}
	c, allowed := &Call{Route: r, fields: maps.Clone(all)}, r.Wire.allowed
	maps.DeleteFunc(c.fields, func(key string, _ json.RawMessage) bool {
		return !allowed.passes(key) || key == "stream" && !all.streams()
	})
	for key := range strings.FieldsSeq(allowed.limits) {
		if all.has(key) && (json.Unmarshal(all[key], &c.MaxOutput) != nil || c.MaxOutput < 1) {
			return nil, fmt.Errorf("%s is not a positive integer", key)
		}
	}
	for _, err := range []error{
		all.without(refusedFields),
		c.vetItems(c.fields[allowed.conversation], 1),
		c.vetItems(c.fields[allowed.system], 1),
		c.vetTools(c.fields["tools"], 1),
		vetToolChoice(c.fields["tool_choice"]),
	} {
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Call) vetItems(list json.RawMessage, depth int) error {
	return eachObject(list, func(item object) error {
		kind, err := item.kind(c.Wire.allowed.items)
		switch {
		case err != nil:
			return fmt.Errorf("content of %w", err)
		case depth > maxDepth:
			return errors.New("content is nested too deeply")
		case kind == "-" && !item.has("role"):
			return errors.New("content has neither type nor role") // an id alone names a stored item
		case kind == "image" || item.has("source"):
			c.Images++
			err = vetImage(item["source"])
		}
		return errors.Join(err, item.without(refusedInItems), c.vetTools(item["tools"], 1),
			c.vetItems(item["content"], depth+1), c.vetItems(item["output"], depth+1))
	})
}

// vetImage allows only an image whose bytes are in the request.
func vetImage(raw json.RawMessage) error {
	source, err := parseObject(raw)
	if err != nil {
		return err
	}
	if _, err := source.kind("base64"); err != nil {
		return fmt.Errorf("a source of %w", err)
	}
	return source.without(refusedInItems)
}

func (c *Call) vetTools(list json.RawMessage, depth int) error {
	if len(list) > 0 && list[0] == '"' {
		return errors.New("tools are not a list")
	}
	return eachObject(list, func(tool object) error {
		if _, err := tool.kind(c.Wire.allowed.tools); err != nil {
			return fmt.Errorf("a provider-side tool of %w", err)
		}
		if depth > maxDepth {
			return errors.New("tools are nested too deeply")
		}
		return c.vetTools(tool["tools"], depth+1)
	})
}

func vetToolChoice(raw json.RawMessage) error {
	if raw == nil || listed(`null "auto" "none" "required"`, string(raw)) {
		return nil
	}
	choice, err := parseObject(raw)
	if err == nil {
		_, err = choice.kind("auto none any tool function custom")
	}
	if err != nil {
		return fmt.Errorf("tool_choice: %w", err)
	}
	return nil
}
