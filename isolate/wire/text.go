package wire

import (
	"bytes"
	"encoding/json"
	"slices"
)

// opaqueKeys have values that are no text: identifiers, images, and what a provider has signed or encrypted.
const opaqueKeys = "id call_id tool_call_id tool_use_id source signature encrypted_content"

// Rewriter returns what to send in place of text. It can ask whether
// the model itself wrote some value, earlier in the conversation.
type Rewriter func(text string, modelWrote func(value string) bool) string

// RewriteText passes each text in c through rewrite. What the model wrote goes
// back untouched: the provider has it already, and may have signed it.
func (c *Call) RewriteText(rewrite Rewriter) {
	allowed := c.Wire.allowed
	p := textPass{rewrite: rewrite, modelItems: allowed.modelItems}
	for key, value := range c.fields {
		if key != allowed.conversation {
			c.fields[key] = p.value(value)
		}
	}
	if conversation, ok := c.fields[allowed.conversation]; ok {
		c.fields[allowed.conversation] = p.conversation(conversation)
	}
}

// textPass is one pass over a request, which Vet has found to be valid JSON.
type textPass struct {
	rewrite    Rewriter
	modelItems string            // as in rules
	byModel    []json.RawMessage // the model's own items, so far
	changes    int
}

func (p *textPass) conversation(raw json.RawMessage) json.RawMessage {
	if raw[0] != '[' {
		return p.value(raw)
	}
	return p.list(raw, func(item json.RawMessage) json.RawMessage {
		var author struct{ Role, Type string }
		if json.Unmarshal(item, &author) == nil && (author.Role == "assistant" || listed(p.modelItems, author.Type)) {
			p.byModel = append(p.byModel, item)
			return item
		}
		return p.value(item)
	})
}

// value returns raw itself unless something in it was rewritten.
func (p *textPass) value(raw json.RawMessage) json.RawMessage {
	switch raw[0] {
	case '"':
		var text string
		_ = json.Unmarshal(raw, &text)
		if rewritten := p.rewrite(text, p.modelWrote); rewritten != text {
			p.changes++
			return quote(rewritten)
		}
	case '[':
		return p.list(raw, p.value)
	case '{':
		var fields object
		_ = json.Unmarshal(raw, &fields)
		before := p.changes
		for key, value := range fields {
			if !listed(opaqueKeys, key) {
				fields[key] = p.value(value)
			}
		}
		if p.changes > before {
			raw, _ = json.Marshal(fields)
		}
	}
	return raw
}

// list joins the items itself, as an encoder would rewrite the escapes in signed ones.
func (p *textPass) list(raw json.RawMessage, each func(json.RawMessage) json.RawMessage) json.RawMessage {
	var items []json.RawMessage
	_ = json.Unmarshal(raw, &items)
	before, rewritten := p.changes, make([][]byte, len(items))
	for i, item := range items {
		rewritten[i] = each(item)
	}
	if p.changes == before {
		return raw
	}
	return slices.Concat([]byte("["), bytes.Join(rewritten, []byte(",")), []byte("]"))
}

func (p *textPass) modelWrote(value string) bool {
	return slices.ContainsFunc(p.byModel, func(item json.RawMessage) bool { return bytes.Contains(item, []byte(value)) })
}
