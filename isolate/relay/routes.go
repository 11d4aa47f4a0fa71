package relay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"git-dst/isolate/provider"
)

// route is the rules of one wire. Lists of names are separated by spaces.
type route struct {
	path      string // at the provider
	anthropic bool
	free      bool // it generates nothing and is not billed

	conversation string // the field that holds the messages
	passed       string // other fields that go through; the rest are dropped
	limits       string // fields in which a worker may ask for an output limit
	items        string // types of message and content part; "-" is no type
	tools        string // types of tool that the worker itself runs

	pin   func(c *call, p pins, output int64)
	meter func(m *meter, data []byte)
}

// pins are the choices that are not the worker's to make.
type pins struct {
	model          string
	effort         provider.Effort
	maxTokensField string
}

var (
	chat = route{
		path:         "/chat/completions",
		conversation: "messages",
		passed:       "tools tool_choice parallel_tool_calls stream stop temperature top_p seed response_format",
		limits:       "max_tokens max_completion_tokens",
		items:        "- text",
		tools:        "function",
		pin:          pinChat,
		meter:        (*meter).chat,
	}
	responses = route{
		path:         "/responses",
		conversation: "input",
		passed:       "instructions tools tool_choice parallel_tool_calls stream temperature top_p text include prompt_cache_key",
		limits:       "max_output_tokens",
		items: "- message input_text output_text refusal reasoning reasoning_text text " +
			"additional_tools function_call function_call_output custom_tool_call custom_tool_call_output",
		tools: "function custom namespace",
		pin:   pinResponses,
		meter: (*meter).responses,
	}
	messages = route{
		path:         "/v1/messages",
		anthropic:    true,
		conversation: "messages",
		passed:       "system tools tool_choice stream stop_sequences temperature top_p top_k thinking",
		limits:       "max_tokens",
		items:        "- text image thinking redacted_thinking tool_use tool_result",
		tools:        "- custom",
		pin:          pinMessages,
		meter:        (*meter).messages,
	}
)

// routeFor returns the route at a path of the relay, or nil.
func routeFor(path string) *route {
	switch path {
	case "/v1/chat/completions":
		return &chat
	case "/v1/responses":
		return &responses
	case "/v1/messages":
		return &messages
	case "/v1/messages/count_tokens":
		count := messages
		count.path, count.free, count.pin = path, true, func(*call, pins, int64) {}
		return &count
	}
	return nil
}

func pinChat(c *call, p pins, output int64) {
	c.fields[cmp.Or(p.maxTokensField, provider.MaxTokens)] = fmt.Append(nil, output)
	if p.effort != "" {
		c.fields["reasoning_effort"] = quote(string(p.effort))
	}
	if c.stream {
		c.fields["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
}

func pinResponses(c *call, p pins, output int64) {
	c.fields["max_output_tokens"] = fmt.Append(nil, output)
	c.fields["store"] = json.RawMessage("false")
	if p.effort != "" {
		c.fields["reasoning"] = fmt.Appendf(nil, `{"effort":%s}`, quote(string(p.effort)))
	}
}

func pinMessages(c *call, p pins, output int64) {
	c.fields["max_tokens"] = fmt.Append(nil, output)
	if p.effort != "" {
		c.fields["output_config"] = fmt.Appendf(nil, `{"effort":%s}`, quote(string(p.effort)))
	}
}

// url returns the route's address at p.
func (rt *route) url(p provider.Provider) (string, error) {
	if !rt.anthropic {
		return provider.Endpoint(p.BaseURL, rt.path), nil
	}
	if p.AnthropicURL == "" {
		return "", fmt.Errorf("provider %s has no Anthropic endpoint: set providers.%[1]s.anthropic_url, or choose another runtime", p.Name)
	}
	return provider.Endpoint(p.AnthropicURL, rt.path), nil
}

// header returns all that the provider is sent besides the body.
func (c *call) header(key string) http.Header {
	h := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"git-dst"}}
	name, scheme := "Authorization", "Bearer "
	if c.route.anthropic {
		name, scheme = "X-Api-Key", ""
		h.Set("Anthropic-Version", "2023-06-01")
		if c.betas != "" {
			h.Set("Anthropic-Beta", c.betas)
		}
	}
	if key != "" {
		h.Set(name, scheme+key)
	}
	return h
}
