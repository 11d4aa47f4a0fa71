package wire

import (
	"fmt"
	"maps"
	"slices"

	"git-dst/isolate/provider"
)

// Call is a worker's request that has passed [Route.Vet]. It holds only what may be sent.
type Call struct {
	Route
	MaxOutput int64 // the output limit that the worker asked for; 0 if none
	Images    int64 // how many it holds

	fields object
}

// Pins are the choices that are not the worker's to make.
type Pins struct {
	Model          string
	Effort         provider.Effort
	MaxOutput      int64
	MaxTokensField string // as in provider.Provider
}

// Streams reports whether the worker asked for the reply as a stream of events.
func (c *Call) Streams() bool { return c.fields.streams() }

// Body returns what the provider is sent.
func (c *Call) Body(p Pins) []byte {
	fields := maps.Clone(c.fields)
	fields["model"] = quote(p.Model)
	if !c.Free() {
		c.Wire.pin(fields, p)
	}
	return append(c.unclosed(fields), '}')
}

// Prompt returns the call's text without the brackets that close the
// conversation, so that it is a prefix of any call that continues it.
func (c *Call) Prompt() []byte {
	text := c.unclosed(c.fields)
	return text[:len(text)-1]
}

// unclosed writes fields in a fixed order with the conversation last, and leaves the object open.
func (c *Call) unclosed(fields object) []byte {
	conversation := c.Wire.allowed.conversation
	keys := slices.Sorted(maps.Keys(fields))
	if i := slices.Index(keys, conversation); i >= 0 {
		keys = append(slices.Delete(keys, i, i+1), conversation)
	}
	text := []byte{'{'}
	for i, key := range keys {
		if i > 0 {
			text = append(text, ',')
		}
		text = fmt.Appendf(text, "%q:%s", key, fields[key])
	}
	return text
}
