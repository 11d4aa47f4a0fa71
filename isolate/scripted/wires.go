package scripted

import (
	"fmt"
	"strings"

	"git-dst/isolate/wire"
)

// encoders has the wires that the provider speaks. Each returns the reply as one body and as a stream.
var encoders = map[*wire.Wire]func(reply) (string, []event){
	wire.Chat:      reply.chat,
	wire.Responses: reply.responses,
	wire.Anthropic: reply.anthropic,
}

func (r reply) chat() (string, []event) {
	finish := "stop"
	switch {
	case r.Fault == Interrupted:
		finish = "insufficient_system_resource"
	case r.Fault == Truncated:
		finish = "length"
	case r.Tool != "":
		finish = "tool_calls"
	}
	u := r.Usage
	usage := r.usage(`"prompt_tokens":%d,"prompt_cache_hit_tokens":%d,"prompt_cache_miss_tokens":%d,"completion_tokens":%d`,
		u.Cached+u.Input, u.Cached, u.Input, u.Output)
	choice := func(key, fields, finish, usage string) string {
		return fmt.Sprintf(`{"id":"chat_%d","model":%s,"choices":[{"index":0,%q:{%s},"finish_reason":%s}]%s}`, r.id, r.model, key, fields, finish, usage)
	}
	call := func(arguments string) string {
		return fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%s,"arguments":%s}}]`, r.id, quote(r.Tool), quote(arguments))
	}
	fields := []string{`"role":"assistant","reasoning_content":` + quote(reasoning), `"content":` + quote(r.Say)}
	deltas := []string{fields[0], fields[1]}
	if r.Tool != "" {
		fields = append(fields, call(string(r.Args)))
		deltas = append(deltas, call(""), fmt.Sprintf(`"tool_calls":[{"index":0,"function":{"arguments":%s}}]`, quote(string(r.Args))))
	}
	var events []event
	for _, delta := range deltas {
		events = append(events, event{data: choice("delta", delta, "null", "")})
	}
	events = append(events, event{data: choice("delta", "", quote(finish), usage)}, event{data: "[DONE]"})
	return choice("message", strings.Join(fields, ","), quote(finish), usage), events
}

func (r reply) responses() (string, []event) {
	var items []string
	if r.sealed {
		items = append(items, fmt.Sprintf(`{"type":"reasoning","id":"rs_%d","summary":[],"encrypted_content":%s}`, r.id, quote(reasoning)))
	}
	if r.thinks {
		items = append(items, fmt.Sprintf(`{"type":"reasoning","id":"rs_%d","summary":[],"content":[{"type":"reasoning_text","text":%s}]}`, r.id, quote(reasoning)))
	}
	if r.Say != "" {
		items = append(items, fmt.Sprintf(`{"type":"message","id":"msg_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`, r.id, quote(r.Say)))
	}
	if r.Tool != "" {
		name := `"name":` + quote(r.Tool)
		if namespace, tool, ok := strings.Cut(r.Tool, "."); ok {
			name = fmt.Sprintf(`"namespace":%s,"name":%s`, quote(namespace), quote(tool))
		}
		items = append(items, fmt.Sprintf(`{"type":"function_call","call_id":"call_%d",%s,"arguments":%s}`, r.id, name, quote(string(r.Args))))
	}
	status, details := "completed", ""
	switch r.Fault {
	case Interrupted:
		status, details, items = "failed", `,"error":{"code":"server_error","message":"interrupted"}`, nil
	case Truncated:
		status, details = "incomplete", `,"incomplete_details":{"reason":"max_output_tokens"}`
	}
	u := r.Usage
	usage := r.usage(`"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d`,
		u.Cached+u.Input, u.Cached, u.Output, u.Total())
	whole := fmt.Sprintf(`{"id":"resp_%d","object":"response","model":%s,"status":%q,"output":[%s]%s%s}`, r.id, r.model, status, strings.Join(items, ","), details, usage)
	events := []event{named("response.created", `,"response":{"id":"resp_%d","model":%s}`, r.id, r.model)}
	for i, item := range items {
		events = append(events, named("response.output_item.done", `,"output_index":%d,"item":%s`, i, item))
	}
	return whole, append(events, named("response."+status, `,"response":%s`, whole))
}

func (r reply) anthropic() (string, []event) {
	u := r.Usage
	message := func(content, stop string, output int64) string {
		return fmt.Sprintf(`{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[%s],"stop_reason":%s%s}`, r.id, r.model, content, stop,
			r.usage(`"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d`, u.Input, u.Cached, output))
	}
	events := []event{named("message_start", `,"message":%s`, message("", "null", 1))}
	var blocks []string
	block := func(whole, empty, delta string) {
		events = append(events,
			named("content_block_start", `,"index":%d,"content_block":%s`, len(blocks), empty),
			named("content_block_delta", `,"index":%d,"delta":%s`, len(blocks), delta),
			named("content_block_stop", `,"index":%d`, len(blocks)))
		blocks = append(blocks, whole)
	}
	stop := `"end_turn"`
	if r.thinks {
		text := `"thinking":` + quote(reasoning) + "}"
		block(`{"type":"thinking","signature":"signed",`+text, `{"type":"thinking","signature":"signed","thinking":""}`, `{"type":"thinking_delta",`+text)
	}
	if r.Say != "" {
		text := `"text":` + quote(r.Say) + "}"
		block(`{"type":"text",`+text, `{"type":"text","text":""}`, `{"type":"text_delta",`+text)
	}
	if r.Tool != "" {
		stop = `"tool_use"`
		use := fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%s,"input":`, r.id, quote(r.Tool))
		block(use+string(r.Args)+"}", use+"{}}", `{"type":"input_json_delta","partial_json":`+quote(string(r.Args))+"}")
	}
	switch r.Fault {
	case Interrupted:
		failure := named("error", `,"error":{"type":"api_error","message":"interrupted"}`)
		return failure.data, []event{events[0], failure}
	case Truncated:
		stop = `"max_tokens"`
	}
	return message(strings.Join(blocks, ","), stop, u.Output), append(events,
		named("message_delta", `,"delta":{"stop_reason":%s}%s`, stop, r.usage(`"output_tokens":%d`, u.Output)),
		named("message_stop", ""))
}
