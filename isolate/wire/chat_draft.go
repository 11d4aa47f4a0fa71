package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// delta is a piece of a Chat Completions reply.
type delta struct {
	Content string
	Thinking
	ToolCalls []struct {
		Index int
		ToolCall
	} `json:"tool_calls"`
}

// detail is a block of reasoning at OpenRouter, or a piece of one.
type detail struct {
	Type      string `json:"type"`
	Index     int    `json:"index"`
	ID        string `json:"id,omitempty"`
	Format    string `json:"format,omitempty"`
	Text      string `json:"text,omitempty"`
	Summary   string `json:"summary,omitempty"`
	Data      string `json:"data,omitempty"` // encrypted, and never in pieces
	Signature string `json:"signature,omitempty"`
}

// draft gathers the pieces of a reply.
type draft struct {
	content, reasoning strings.Builder
	reasoningContent   *strings.Builder // nil if the server never sent that field
	details            []*draftDetail
	calls              []*draftCall
}

type draftDetail struct {
	detail
	text, summary strings.Builder
}

type draftCall struct {
	index     int
	id, name  string
	arguments strings.Builder
}

func (d *draft) add(piece delta) {
	d.content.WriteString(piece.Content)
	d.reasoning.WriteString(piece.Reasoning)
	if piece.ReasoningContent != nil {
		d.reasoningContent = cmp.Or(d.reasoningContent, new(strings.Builder))
		d.reasoningContent.WriteString(*piece.ReasoningContent)
	}
	for _, part := range piece.Details {
		block := d.block(part)
		block.text.WriteString(part.Text)
		block.summary.WriteString(part.Summary)
		block.Signature = cmp.Or(part.Signature, block.Signature)
	}
	for _, part := range piece.ToolCalls {
		call := d.call(part.Index, part.ID)
		call.name = cmp.Or(call.name, part.Function.Name)
		call.arguments.WriteString(part.Function.Arguments)
	}
}

// block finds the block that a piece continues, or starts one. A signature holds only for a whole block.
func (d *draft) block(part detail) *draftDetail {
	if n := len(d.details); n == 0 || part.Data != "" || d.details[n-1].Type != part.Type || d.details[n-1].Index != part.Index {
		d.details = append(d.details, &draftDetail{detail: part})
	}
	return d.details[len(d.details)-1]
}

// call finds the call that a piece continues, or starts one. Some servers give
// every call index 0, so a new id also starts one.
func (d *draft) call(index int, id string) *draftCall {
	for _, c := range slices.Backward(d.calls) {
		if c.index == index && (id == "" || id == c.id) {
			return c
		}
	}
	c := &draftCall{index: index, id: id}
	d.calls = append(d.calls, c)
	return c
}

func (d *draft) whole() Message {
	m := Message{Role: Assistant, Content: d.content.String()}
	if d.reasoningContent != nil {
		m.ReasoningContent = new(d.reasoningContent.String())
	}
	for _, block := range d.details {
		block.Text, block.Summary = block.text.String(), block.summary.String()
		m.Details = append(m.Details, block.detail)
	}
	if m.Details == nil { // or else it repeats their text
		m.Reasoning = d.reasoning.String()
	}
	for _, c := range d.calls {
		m.addCall(c.id, FunctionCall{c.name, c.arguments.String()})
	}
	return m
}

// addCall makes up an id where the server's is missing or taken, since an answer must name one call.
func (m *Message) addCall(id string, f FunctionCall) {
	for n := len(m.ToolCalls); id == "" || slices.ContainsFunc(m.ToolCalls, func(c ToolCall) bool { return c.ID == id }); n++ {
		id = fmt.Sprint("call_", n)
	}
	m.ToolCalls = append(m.ToolCalls, ToolCall{ID: id, Type: "function", Function: f})
}
