package relay

import (
	"cmp"
	"crypto/sha256"

	"git-dst/isolate/provider"
)

// DefaultOutput returns the output limit of a request that names none. It leaves
// room to think, yet 64 workers on the default model and effort reserve only half
// of the default cap for a task. At the highest effort a model thinks twice as long.
func DefaultOutput(effort provider.Effort) int {
	if effort == provider.Max {
		return 65_536
	}
	return 32_768
}

// Tokens that a request can be billed for beyond its own bytes.
const (
	templateTokens = 1024
	imageTokens    = 8192
)

// measured is a prompt whose tokens the provider has counted.
type measured struct {
	size   int
	sum    [sha256.Size]byte
	tokens int64
}

func measure(prompt []byte, u provider.Usage) measured {
	return measured{len(prompt), sha256.Sum256(prompt), u.Cached + u.Input}
}

// worstCase bounds the tokens of c. A token is at least a byte; but that is
// about four times too many, so a prefix that has been counted is taken at its
// count, and a long conversation is not stopped far short of its cap.
func (r *Relay) worstCase(c *call) provider.Usage {
	r.mu.Lock()
	last := r.last
	r.mu.Unlock()
	prompt := c.Prompt()
	input := int64(len(prompt))
	if last.size <= len(prompt) && sha256.Sum256(prompt[:last.size]) == last.sum {
		input += last.tokens - int64(last.size)
	}
	return provider.Usage{
		Input:  input + templateTokens + c.Images*imageTokens,
		Output: min(cmp.Or(c.MaxOutput, int64(DefaultOutput(r.pins.Effort))), int64(r.model.MaxOutput)),
	}
}
