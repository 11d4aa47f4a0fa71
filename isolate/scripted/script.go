// Package scripted is a model provider that follows a script, for the demo and
// the tests. It speaks Chat Completions, Responses and Anthropic messages on
// loopback, and refuses what DeepSeek and OpenAI are known to refuse.
//
// It takes only names and paths from package wire. It reads requests and writes
// replies with code of its own, because it is the tests' independent witness:
// a mistake that both ends shared, such as a misspelt field, would pass unseen.
package scripted

import (
	"encoding/json"
	"sync/atomic"
	"time"

	"git-dst/isolate/provider"
)

// Step is one reply. With no Shell, Tool or Status it is the final report.
type Step struct {
	Shell string          // run this with the shell tool of whichever runtime asks
	Tool  string          // or call this tool; on the Responses wire it may be NAMESPACE.NAME
	Args  json.RawMessage // with these arguments, which may be malformed
	Say   string          // the reply's text, or the reason for Status

	Status     int           // refuse with this HTTP status
	RetryAfter int           // seconds, sent with Status; 0 keeps retries instant
	Delay      time.Duration // before replying
	Fault      Fault
	Usage      provider.Usage // zero: a token for every four bytes
}

// Fault is a way for a reply with status 200 to go wrong.
type Fault int

// The faults.
const (
	Cut         Fault = iota + 1 // the connection drops halfway
	Empty                        // keep-alives, then nothing
	NoUsage                      // a whole reply that reports no usage
	Interrupted                  // the provider gives up generating
	Truncated                    // the output limit is reached
)

// Script chooses the reply to a request. It is called concurrently.
type Script func(Request) Step

// Steps answers each request with the next step. After the last, it repeats
// that step, or says "Done." if it was a tool call.
func Steps(steps ...Step) Script {
	if n := len(steps); n == 0 || steps[n-1].Shell != "" || steps[n-1].Tool != "" {
		steps = append(steps[:n:n], Step{Say: "Done."})
	}
	var served atomic.Int64
	return func(Request) Step { return steps[min(int(served.Add(1)), len(steps))-1] }
}
