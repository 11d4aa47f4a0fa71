package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

const summaryRequest = `Your context is nearly full and will be cleared. Call no tool. Write the notes from which you will go on: the feedback you have had, what you learned (with paths and names), what you changed, what you tried that failed, and what remains.`

// gauge is the provider's count of the tokens in the first so many messages.
type gauge struct{ tokens, messages int }

// used estimates the tokens in messages.
func (g gauge) used(messages []wire.Message) int {
	const toolBytes, bytesPerToken = 2000, 3
	if g.tokens == 0 {
		return (toolBytes + size(messages)) / bytesPerToken
	}
	// A count of more tokens than bytes is wrong, and no reason to forget anything.
	return min(g.tokens, toolBytes+size(messages[:g.messages])) + size(messages[g.messages:])/bytesPerToken
}

func size(messages []wire.Message) int {
	data, _ := json.Marshal(messages) // they came as JSON
	return len(data)
}

// ask gets the model's next reply, compacting the conversation if it is near
// the context limit or the provider says that it is past it.
func (l *loop) ask(ctx context.Context) (wire.Reply, error) {
	if l.compactable() && l.gauge.used(l.messages)+l.output > l.job.Limits.Context/10*9 {
		if err := l.compact(ctx); err != nil {
			return wire.Reply{}, err
		}
	}
	reply, err := l.complete(ctx, l.messages)
	if overflowed(err) && l.compactable() {
		if err = l.compact(ctx); err == nil {
			reply, err = l.complete(ctx, l.messages)
		}
	}
	if overflowed(err) {
		err = fmt.Errorf("%w; shorten the brief, or give the model a larger context", err)
	}
	return reply, err
}

func overflowed(err error) bool {
	refusal, ok := errors.AsType[*provider.StatusError](err)
	return ok && refusal.Overflow()
}

func (l *loop) compactable() bool {
	return slices.ContainsFunc(l.messages, func(m wire.Message) bool { return m.Role == wire.Assistant })
}

// compact replaces the conversation with the job and the model's own notes.
func (l *loop) compact(ctx context.Context) error {
	l.note("compacting the conversation")
	request := wire.Message{Role: wire.User, Content: summaryRequest}
	history := l.messages
	reply, err := l.words(ctx, append(slices.Clip(history), request))
	for overflowed(err) && len(history) > 2 {
		history = halved(history)
		reply, err = l.words(ctx, append(slices.Clip(history), request))
	}
	if err != nil {
		return fmt.Errorf("compact the conversation: %w", err)
	}
	l.replace(l.messages[0], wire.Message{Role: wire.User, Content: l.job.opening(nil) +
		section("feedback", strings.Join(l.steered, "\n\n")) +
		section("your_notes", tool.Clip(reply.Message.Content, l.tools.Limit)) +
		"\n\nYour context was cleared part way through. Your changes are in the files: see git status and git diff, and go on."})
	l.repeats = repeats{} // it has good reason to read things again
	return nil
}

// halved drops the older half of the steps that follow the opening.
func halved(messages []wire.Message) []wire.Message {
	from := 2 + (len(messages)-1)/2
	for from < len(messages) && messages[from].Role == wire.ToolResult {
		from++
	}
	return slices.Concat(messages[:2], messages[from:])
}
