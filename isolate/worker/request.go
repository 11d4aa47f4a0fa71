package worker

import (
	"slices"

	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

// Request is a built-in worker's call of one of its job's HostTools. The worker
// has stopped for it, so the host may answer it in another sandbox.
type Request struct {
	Tool      string
	Arguments []byte // untrusted

	paused conversation
	callID string
	step   int
}

// resumption is a request with its answer.
type resumption struct {
	Request
	answer string
	failed bool
}

// Answering returns j so that it goes on from r, with the host's answer or error.
func (j Job) Answering(r Request, answer string, err error) Job {
	if err != nil {
		answer = "Error: " + err.Error()
	}
	j.Conversation, j.Feedback = nil, ""
	j.resumed = &resumption{r, tool.Clip(answer, j.answerLimit()), err != nil}
	return j
}

// Continuing returns j so that it goes on from o, with feedback.
func (j Job) Continuing(o Outcome, feedback string) Job {
	j.Conversation, j.Feedback, j.resumed = o.Conversation, feedback, nil
	return j
}

func (j Job) onHost(name string) bool {
	return slices.ContainsFunc(j.HostTools, func(f wire.Function) bool { return f.Name == name })
}

// request returns the call that the worker stopped for, if it may make that call.
func (r *run) request() *Request {
	calls := unanswered(r.conversation.Messages)
	if len(calls) == 0 || !r.job.onHost(calls[0].Function.Name) {
		return nil
	}
	call := calls[0]
	return &Request{Tool: call.Function.Name, Arguments: []byte(call.Function.Arguments), paused: r.conversation, callID: call.ID, step: r.step}
}

// resume takes up the conversation where it was paused.
func (r *run) resume(from *resumption) {
	r.conversation, r.step = from.paused, max(from.step, 1)
	r.conversation.Messages = append(slices.Clip(from.paused.Messages), wire.Message{Role: wire.ToolResult, ToolCallID: from.callID, Content: from.answer})
	r.record(Event{Kind: Output, Tool: from.Tool, Text: from.answer, Failed: from.failed})
	r.past = r.conversation
}
