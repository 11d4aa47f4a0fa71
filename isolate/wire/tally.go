package wire

import (
	"cmp"
	"encoding/json"
	"errors"

	"git-dst/isolate/provider"
)

// tally works out what one reply is billed for, from the usage objects in its
// events. It knows the fields of all three wires, which gateways mix.
type tally struct {
	// cacheApart is for Anthropic's wire, whose count of input leaves out what was read from or written to the cache.
	cacheApart bool

	prompt                       promptCounts
	completion, reasoning, total count
	garbled                      bool
}

// count refuses a negative number, and one so large that a sum could overflow.
type count uint32

type promptCounts struct {
	Prompt count `json:"prompt_tokens"`
	Input  count `json:"input_tokens"`
	cacheCounts
	PromptDetails cacheCounts `json:"prompt_tokens_details"`
	InputDetails  cacheCounts `json:"input_tokens_details"`
}

// cacheCounts has the names that servers give to the tokens read from the cache, and to those written to it.
type cacheCounts struct {
	Cached count `json:"cached_tokens"`
	Hits   count `json:"prompt_cache_hit_tokens"`
	Read   count `json:"cache_read_input_tokens"`

	Written    count `json:"cache_write_tokens"`
	Created    count `json:"cache_creation_input_tokens"`
	ByLifetime struct {
		Minutes count `json:"ephemeral_5m_input_tokens"`
		Hour    count `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

type replyCounts struct {
	Completion count `json:"completion_tokens"`
	Output     count `json:"output_tokens"`
	Total      count `json:"total_tokens"`
	reasoningCounts
	CompletionDetails reasoningCounts `json:"completion_tokens_details"`
	OutputDetails     reasoningCounts `json:"output_tokens_details"`
}

type reasoningCounts struct {
	Reasoning count `json:"reasoning_tokens"`
	Thinking  count `json:"thinking_tokens"`
}

// add takes the usage object of an event, and reports whether there was one.
// Its counts are running totals, of which it may leave out any or give them as zero.
func (t *tally) add(usage json.RawMessage) bool {
	if len(usage) == 0 || string(usage) == "null" {
		return false
	}
	var prompt promptCounts
	var reply replyCounts
	err := errors.Join(json.Unmarshal(usage, &prompt), json.Unmarshal(usage, &reply))
	if err == nil && prompt != (promptCounts{}) {
		// A later count may be lower, as when the cache turns out to have held part of the prompt.
		err = json.Unmarshal(usage, &t.prompt)
	}
	t.garbled = t.garbled || err != nil
	t.completion = max(t.completion, reply.Completion, reply.Output)
	t.total = cmp.Or(reply.Total, t.total)
	for _, r := range []reasoningCounts{reply.reasoningCounts, reply.CompletionDetails, reply.OutputDetails} {
		t.reasoning = max(t.reasoning, r.Reasoning, r.Thinking)
	}
	return true
}

// usage returns the tokens counted so far, and whether those could be the counts of a whole reply.
func (t *tally) usage() (u provider.Usage, believable bool) {
	const most = 1 << 30 // more than any request can use
	u = t.input()
	u.Output = int64(t.completion)
	if t.reasoning > t.completion { // so it cannot be a part of it
		u.Output += int64(t.reasoning)
	}
	// What only the total has is reasoning, and is billed as output.
	u.Output = max(u.Output, int64(t.total)-u.Cached-u.Input)
	if t.garbled || u.Input < u.Written || u.Total() > most {
		return provider.Usage{}, false
	}
	return u, u.Cached+u.Input > 0 && u.Output > 0
}

// hidden returns the output that is billed although the server's count of output leaves it out.
func (t *tally) hidden() int64 {
	u, _ := t.usage()
	return max(u.Output-int64(t.completion), 0)
}

// input returns the usage of the prompt alone.
func (t *tally) input() (u provider.Usage) {
	p := t.prompt
	for _, c := range []cacheCounts{p.cacheCounts, p.PromptDetails, p.InputDetails} {
		u.Cached = max(u.Cached, int64(max(c.Cached, c.Hits, c.Read)))
		u.Written = max(u.Written, int64(max(c.Written, c.Created)), int64(c.ByLifetime.Minutes)+int64(c.ByLifetime.Hour))
	}
	if t.cacheApart {
		u.Input = int64(p.Input) + u.Written
		return u
	}
	// A gateway may pass Anthropic's counts on in another wire. Then they do not fit into the prompt, or the total has them beside it.
	counted, cache := int64(max(p.Prompt, p.Input)), u.Cached+u.Written
	if (p.Read > 0 || p.Created > 0) && (cache > counted || counted+cache+int64(t.completion) == int64(t.total)) {
		counted += cache
	}
	u.Input = counted - u.Cached
	return u
}
