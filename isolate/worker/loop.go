package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

// stuckError says why the loop gave up on a model.
type stuckError string

func (e stuckError) Error() string { return string(e) }

// errAsks ends the loop at a call that only the host can answer.
var errAsks = errors.New("the worker waits for the host")

// loop is the built-in worker: it asks the model and runs the tools it calls.
// Messages are only appended, so that the provider's cache hits, until the
// context is nearly full.
type loop struct {
	job      Job
	client   wire.Client
	tools    tool.Set
	out      *json.Encoder
	steering <-chan string

	messages []wire.Message
	steered  []string // kept word for word through compaction
	output   int      // the output limit, in tokens
	gauge    gauge
	repeats  repeats
	checks   checks
	slips    int
}

// begin starts the conversation, or continues the past one.
func (l *loop) begin(system string, past conversation) {
	first := wire.Message{Role: wire.System, Content: system}
	if len(past.Messages) == 0 {
		l.replace(first, wire.Message{Role: wire.User, Content: l.job.opening(past.Recap)})
		return
	}
	l.replace(slices.Concat([]wire.Message{first}, past.Messages[1:])...)
	// The reports that it builds on may have changed since.
	news := section("context", l.job.Context)
	if slices.ContainsFunc(l.messages, func(m wire.Message) bool { return strings.Contains(m.Content, strings.TrimSpace(news)) }) {
		news = ""
	}
	l.tell(strings.TrimSpace(news + l.job.feedback(true)))
}

// work runs steps until the model gives its report. Some may have been taken already.
func (l *loop) work(ctx context.Context, taken int) (string, error) {
	if err := l.runTools(ctx, unanswered(l.messages)); err != nil {
		return "", err
	}
	for range maxSteps - taken {
		l.steer()
		l.emit(Event{Kind: Think})
		reply, err := l.ask(ctx)
		if err != nil {
			return "", err
		}
		m := reply.Message
		if s := slipIn(reply); s != nil {
			if err := l.slipped(*s, reply.Truncated); err != nil {
				return m.Content, err
			}
			continue
		}
		l.slips = 0
		if err := l.runTools(ctx, l.accept(reply)); err != nil {
			return "", err
		}
		finished := len(m.ToolCalls) == 0 && !l.steer() && l.checked(ctx, m.Content) && len(l.steering) == 0
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case finished:
			return m.Content, nil
		case l.repeats.streak() >= stopRepeats:
			return l.giveUp(ctx, "it kept repeating the same calls")
		}
	}
	return l.giveUp(ctx, stuckError(fmt.Sprintf("it used all of its %d steps", maxSteps)))
}

// accept adds a reply to the conversation, and returns the calls to make.
func (l *loop) accept(reply wire.Reply) (calls []wire.ToolCall) {
	m := reply.Message
	m.ToolCalls = slices.Clone(m.ToolCalls)
	for i, call := range m.ToolCalls {
		call.Function = tool.Mend(call.Function)
		calls, m.ToolCalls[i] = append(calls, call), call
		// Some servers parse past arguments, and would refuse every later request.
		if text := strings.TrimSpace(call.Function.Arguments); !strings.HasPrefix(text, "{") || !json.Valid([]byte(text)) {
			m.ToolCalls[i].Function.Arguments = "{}"
		}
	}
	l.append(m)
	l.gauge = gauge{tokens: int(reply.Usage.Total()), messages: len(l.messages)}
	if strings.TrimSpace(m.Content) != "" {
		l.emit(Event{Kind: Say, Text: m.Content})
	}
	return calls
}

func (l *loop) runTools(ctx context.Context, calls []wire.ToolCall) error {
	if len(calls) > 0 {
		l.repeats.step++
	}
	for _, call := range calls {
		name, arguments := call.Function.Name, call.Function.Arguments
		if l.job.onHost(name) {
			l.emit(Event{Kind: Call, Tool: name, Text: arguments})
			return errAsks
		}
		answer, _ := l.call(ctx, call.Function)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		l.checks.observe(l.job, name, subject([]byte(arguments)))
		if l.repeats.observe(name, arguments, answer); l.repeats.streak() >= warnRepeats {
			answer += "\n[You have made this call before, with the same result. Try something else, or stop and report what blocks you.]"
		}
		l.append(wire.Message{Role: wire.ToolResult, ToolCallID: call.ID, Content: answer})
	}
	return nil
}

func (l *loop) call(ctx context.Context, f wire.FunctionCall) (string, bool) {
	l.emit(Event{Kind: Call, Tool: f.Name, Text: subject([]byte(f.Arguments))})
	answer, ok := l.tools.Call(ctx, f)
	l.emit(Event{Kind: Output, Tool: f.Name, Text: answer, Failed: !ok})
	return answer, ok
}

// giveUp ends the work, with the model's own account if it will give one.
func (l *loop) giveUp(ctx context.Context, why stuckError) (string, error) {
	l.note("stopping: %s", why)
	l.tell("You must stop now. Call no tool. Report what is done, what is not, and what blocked you.")
	l.emit(Event{Kind: Think})
	reply, _ := l.words(ctx, l.messages) // why is the cause, whatever else fails
	if reply.Message.Content != "" {
		l.accept(reply)
	}
	return reply.Message.Content, why
}

func (l *loop) complete(ctx context.Context, messages []wire.Message) (wire.Reply, error) {
	return l.client.Complete(ctx, wire.Request{Messages: messages, Tools: slices.Concat(l.tools.Offer(), l.job.HostTools), MaxOutput: l.output})
}

// words gets a reply that calls nothing. The tools are taken away only from a
// model that will not do as it is asked: they start the prompt, so without
// them none of it is found in the provider's cache.
func (l *loop) words(ctx context.Context, messages []wire.Message) (wire.Reply, error) {
	reply, err := l.complete(ctx, messages)
	if err == nil && (len(reply.Message.ToolCalls) > 0 || slipIn(reply) != nil) {
		reply, err = l.client.Complete(ctx, wire.Request{Messages: messages, MaxOutput: l.output})
	}
	reply.Message.ToolCalls = nil
	return reply, err
}

// steer passes on the messages that are waiting, and reports whether any were.
func (l *loop) steer() bool {
	waiting := len(l.steering)
	for range waiting {
		text := <-l.steering
		l.steered = append(l.steered, text)
		l.tell(strings.TrimSpace(section("feedback", text)))
		l.emit(Event{Kind: Message, Text: text})
	}
	return waiting > 0
}

func (l *loop) tell(text string) { l.append(wire.Message{Role: wire.User, Content: text}) }

func (l *loop) append(m wire.Message) {
	l.messages = append(l.messages, m)
	l.send(update{Append: &m})
}

func (l *loop) replace(messages ...wire.Message) {
	l.messages, l.gauge = messages, gauge{}
	l.send(update{Replace: messages})
}

func (l *loop) note(format string, args ...any) {
	l.emit(Event{Kind: Note, Text: fmt.Sprintf(format, args...)})
}

func (l *loop) emit(e Event) { l.send(update{Event: &e}) }

func (l *loop) send(u update) {
	_ = l.out.Encode(u) // a host that stops reading also ends the box
}
