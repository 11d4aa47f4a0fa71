package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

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

// call is a request that has passed vetting, holding only what may be sent.
type call struct {
	route  *route
	fields object
	stream bool
	output int64 // the output limit asked for; 0 if none
	images int64
	betas  string
}

// vet checks a request body against a route's rules.
func vet(rt *route, body []byte) (*call, error) {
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
	c := &call{route: rt, fields: maps.Clone(all), stream: string(all["stream"]) == "true"}
	maps.DeleteFunc(c.fields, func(key string, _ json.RawMessage) bool {
		return key != rt.conversation && !listed(rt.passed, key) || key == "stream" && !c.stream
	})
	for key := range strings.FieldsSeq(rt.limits) {
		if all.has(key) && (json.Unmarshal(all[key], &c.output) != nil || c.output < 1) {
			return nil, fmt.Errorf("%s is not a positive integer", key)
		}
	}
	for _, err := range []error{
		all.without(refusedFields),
		c.vetItems(c.fields[rt.conversation], 1),
		c.vetItems(c.fields["system"], 1),
		c.vetItems(c.fields["instructions"], 1),
		c.vetTools(c.fields["tools"], 1),
		vetToolChoice(c.fields["tool_choice"]),
	} {
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *call) vetItems(list json.RawMessage, depth int) error {
	return eachObject(list, func(item object) error {
		kind, err := item.kind(c.route.items)
		switch {
		case err != nil:
			return fmt.Errorf("content of %w", err)
		case depth > maxDepth:
			return errors.New("content is nested too deeply")
		case kind == "-" && !item.has("role"):
			return errors.New("content has neither type nor role") // an id alone names a stored item
		case kind == "image" || item.has("source"):
			c.images++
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

func (c *call) vetTools(list json.RawMessage, depth int) error {
	if len(list) > 0 && list[0] == '"' {
		return errors.New("tools are not a list")
	}
	return eachObject(list, func(tool object) error {
		if _, err := tool.kind(c.route.tools); err != nil {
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

// encode pins the call and returns its body.
func (c *call) encode(p pins, output int64) []byte {
	pinned := *c
	pinned.fields = maps.Clone(c.fields)
	pinned.fields["model"] = quote(p.model)
	c.route.pin(&pinned, p, output)
	return append(pinned.text(), '}')
}

// text writes the fields in a fixed order with the conversation last, and
// leaves the object open.
func (c *call) text() []byte {
	keys := slices.Sorted(maps.Keys(c.fields))
	if i := slices.Index(keys, c.route.conversation); i >= 0 {
		keys = append(slices.Delete(keys, i, i+1), c.route.conversation)
	}
	text := []byte{'{'}
	for i, key := range keys {
		if i > 0 {
			text = append(text, ',')
		}
		text = fmt.Appendf(text, "%q:%s", key, c.fields[key])
	}
	return text
}
