package scripted

import (
	"errors"
	"slices"
	"strings"

	"git-dst/isolate/wire"
)

// check refuses what the real provider of the request's model is known to refuse.
func (b *body) check(r *Request) error {
	switch {
	case isOpenAI(r.Model):
		return b.checkOpenAI(r)
	case r.Wire == wire.Chat:
		return b.checkChat()
	case isDeepSeek(r.Model):
		return b.checkThinking(r)
	}
	return nil
}

func isDeepSeek(model string) bool { return strings.HasPrefix(model, "deepseek") }

func isOpenAI(model string) bool { return strings.HasPrefix(model, "gpt-5.6") }

// checkOpenAI applies the rules of OpenAI's reasoning models, and demands their reasoning back.
func (b *body) checkOpenAI(r *Request) error {
	if r.Wire == wire.Chat && (len(b.Tools) > 0 || b.MaxTokens > 0 || r.Effort == "max") {
		return errors.New("function tools, max_tokens and the effort max need /v1/responses")
	}
	open, sealed := map[string]bool{}, 0
	for _, it := range b.Input {
		switch {
		case it.Type == "function_call":
			open[it.CallID] = true
		case it.Type == "function_call_output":
			delete(open, it.CallID)
		case it.Sealed == reasoning:
			sealed++
		}
	}
	if len(open) > 0 || r.Wire == wire.Responses && sealed != r.Turn {
		return errors.New("each function call needs its output, and each reply its reasoning")
	}
	return nil
}

// checkChat applies DeepSeek's rules for a conversation.
func (b *body) checkChat() error {
	if b.StreamOptions != nil && !b.Stream {
		return errors.New("stream_options needs stream")
	}
	unanswered := 0
	for _, m := range append(b.Messages, item{}) {
		switch {
		case (m.Role == "tool") != (unanswered > 0):
			return errors.New("each tool call must be followed by one tool message")
		case m.Role == "tool":
			unanswered--
		case m.Role == "assistant" && len(b.Tools) > 0 && m.Reasoning != reasoning:
			return errors.New("reasoning_content must be passed back")
		default:
			unanswered = len(m.ToolCalls)
		}
	}
	return nil
}

// checkThinking demands each reply's reasoning back on DeepSeek's other two wires.
func (b *body) checkThinking(r *Request) error {
	returned := 0
	for _, it := range slices.Concat(b.Messages, b.Input) {
		if slices.ContainsFunc(it.Content, func(part item) bool {
			return part.Thinking == reasoning || part.Type == "reasoning_text" && part.Text == reasoning
		}) {
			returned++
		}
	}
	if len(b.Tools) > 0 && returned < r.Turn {
		return errors.New("the reasoning in the thinking mode must be passed back")
	}
	return nil
}
