package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Role says who wrote a message.
type Role string

// The roles in a conversation.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	// Reasoning goes back as it came, even when empty: DeepSeek insists on
	// it, while servers that never send it may refuse it.
	Reasoning  *string    `json:"reasoning_content,omitempty"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Sealed is the reasoning on the Responses wire, which only the provider can read.
	Sealed []string `json:"sealed,omitempty"`
}

// ToolCall is a model's request to run a tool. Its arguments may be anything.
type ToolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// Tool is a function offered to the model.
type Tool struct {
	Type     string   `json:"type"`
	Function Function `json:"function"`
}

// Function describes a tool, with its parameters as a JSON schema.
type Function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Request is a Chat Completions request, less the model and effort, which the
// relay adds.
type Request struct {
	Messages   []Message `json:"messages"`
	Tools      []Tool    `json:"tools,omitempty"`
	ToolChoice string    `json:"tool_choice,omitempty"`
	MaxTokens  int       `json:"max_tokens,omitempty"`
	Reasons    bool      `json:"-"` // the model has efforts; one that has none refuses to seal its reasoning
}

// Reply is a model's answer.
type Reply struct {
	Message   Message
	Truncated bool  // it ran into the output limit
	Usage     Usage // zero if the server reported none
}

// ErrIncomplete marks a reply that was empty, cut off or interrupted.
var ErrIncomplete = errors.New("the provider did not complete its reply")

// Client holds a streaming conversation with a relay.
type Client struct {
	BaseURL string
	Wire    Wire                                        // empty: Chat
	Do      func(*http.Request) (*http.Response, error) // optional; in place of the network
	OnRetry func(cause error)                           // optional
}

// Complete returns the model's next message, asking again a few times after
// an incomplete reply. Refusals are final: the relay has already waited out
// those that pass.
func (c Client) Complete(ctx context.Context, r Request) (Reply, error) {
	body, err := c.codec().encode(r)
	if err != nil {
		return Reply{}, fmt.Errorf("encode request: %w", err)
	}
	reply, err := c.send(ctx, body)
	for _, pause := range []time.Duration{0, 500 * time.Millisecond, 2 * time.Second} {
		if !errors.Is(err, ErrIncomplete) || ctx.Err() != nil {
			break
		}
		if c.OnRetry != nil {
			c.OnRetry(err)
		}
		select {
		case <-time.After(pause):
			reply, err = c.send(ctx, body)
		case <-ctx.Done():
		}
	}
	if err != nil && ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	return reply, err
}

// codec is what differs between the wires.
type codec struct {
	path   string
	encode func(Request) ([]byte, error)
	read   func(io.Reader) (Reply, error)
}

func (c Client) codec() codec {
	if c.Wire == Responses {
		return codec{"/responses", encodeResponses, readResponse}
	}
	return codec{"/chat/completions", encodeChat, readReply}
}

func encodeChat(r Request) ([]byte, error) {
	return json.Marshal(struct {
		Request
		Stream bool `json:"stream"`
	}{r, true})
}

func (c Client) send(ctx context.Context, body []byte) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, Endpoint(c.BaseURL, c.codec().path), bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.Do == nil {
		c.Do = Do
	}
	resp, err := c.Do(req)
	if err != nil {
		return Reply{}, fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return Reply{}, ReadError(resp, "")
	}
	return c.codec().read(resp.Body)
}
