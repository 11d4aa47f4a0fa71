package relay

import (
	"bytes"
	"encoding/json"
	"slices"

	"git-dst/isolate/secret"
)

const (
	// Types of item that a model writes, on the wire that gives them no role.
	modelItems = "reasoning function_call custom_tool_call"
	// Keys whose values are no text: identifiers, images, and what a provider has signed or encrypted.
	opaqueKeys = "id call_id tool_call_id tool_use_id source signature encrypted_content"

	maskNote = "\n[" + secret.PlaceholderPrefix + "… stands for a credential that you are not shown; the file has the real one. " +
		"Keep the word as it is, in that file only, and leave it out of text that a command or patch must match.]"
)

// mask replaces the credentials in c.
//
// What the model wrote goes back untouched: the provider has it already, and may
// have signed it. For the same reason a value that the model made up, as for a
// test, is not masked when it reads it back.
func (c *call) mask(masker *secret.Masker) {
	m := masking{masker: masker}
	for key, value := range c.fields {
		if key != c.route.conversation {
			c.fields[key] = m.value(value)
		}
	}
	if conversation, ok := c.fields[c.route.conversation]; ok {
		c.fields[c.route.conversation] = m.conversation(conversation)
	}
}

// masking is one pass over a request, which vet has found to be valid JSON.
type masking struct {
	masker  *secret.Masker
	byModel []json.RawMessage // the model's own items, so far
	changes int
}

func (m *masking) conversation(raw json.RawMessage) json.RawMessage {
	if raw[0] != '[' {
		return m.value(raw)
	}
	return m.list(raw, func(item json.RawMessage) json.RawMessage {
		var author struct{ Role, Type string }
		if json.Unmarshal(item, &author) == nil && (author.Role == "assistant" || listed(modelItems, author.Type)) {
			m.byModel = append(m.byModel, item)
			return item
		}
		return m.value(item)
	})
}

// value returns raw itself unless something in it was masked.
func (m *masking) value(raw json.RawMessage) json.RawMessage {
	switch raw[0] {
	case '"':
		var text string
		_ = json.Unmarshal(raw, &text)
		if masked := m.masker.Mask(text, m.modelWrote); masked != text {
			m.changes++
			return quote(masked + maskNote)
		}
	case '[':
		return m.list(raw, m.value)
	case '{':
		var fields object
		_ = json.Unmarshal(raw, &fields)
		before := m.changes
		for key, value := range fields {
			if !listed(opaqueKeys, key) {
				fields[key] = m.value(value)
			}
		}
		if m.changes > before {
			raw, _ = json.Marshal(fields)
		}
	}
	return raw
}

// list joins the items itself, as an encoder would rewrite the escapes in signed ones.
func (m *masking) list(raw json.RawMessage, mask func(json.RawMessage) json.RawMessage) json.RawMessage {
	var items []json.RawMessage
	_ = json.Unmarshal(raw, &items)
	before, masked := m.changes, make([][]byte, len(items))
	for i, item := range items {
		masked[i] = mask(item)
	}
	if m.changes == before {
		return raw
	}
	return slices.Concat([]byte("["), bytes.Join(masked, []byte(",")), []byte("]"))
}

func (m *masking) modelWrote(value string) bool {
	return slices.ContainsFunc(m.byModel, func(item json.RawMessage) bool { return bytes.Contains(item, []byte(value)) })
}
