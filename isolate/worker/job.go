package worker

import (
	"net/http"
	"slices"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/secret"
	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

// Job is what a worker is asked to do.
type Job struct {
	Brief                     string
	Scope, Acceptance, Checks []string
	Context                   string // such as the reports of the results it needs
	ReadOnly                  bool
	Persona                   string   // optional
	Tools                     []string // of read, search, edit, write and shell; empty: all

	Model  string
	Limits provider.Model  // as Provider.Model gives them
	Effort provider.Effort // the relay, not the worker, puts it in each request
	Wire   provider.WireName

	PlaceholderKey secret.Key // the relay's, so that edit and write understand its placeholders

	// HostTools are further tools of a built-in worker. See Request.
	HostTools []wire.Function
	resumed   *resumption

	Conversation []byte // from the previous attempt, on any runtime
	Feedback     string

	// Messages reach a built-in worker before its next step. Each one that
	// does is confirmed by an event of kind Message.
	Messages <-chan string `json:"-"`
}

// tools returns the names of the tools that the job allows.
func (j Job) tools() []string {
	return slices.DeleteFunc(tool.Names(j.ReadOnly), func(name string) bool {
		return len(j.Tools) > 0 && !slices.Contains(j.Tools, name)
	})
}

// outputLimit returns so many times the usual limit on a reply, in tokens, if the model has room for that.
func (j Job) outputLimit(times int) int {
	return min(times*relay.DefaultOutput(j.Effort), j.Limits.MaxOutput, j.Limits.Context/4)
}

// answerLimit returns the most bytes of one tool's answer.
func (j Job) answerLimit() int { return min(32_000, j.Limits.Context/2) }

// client returns a client of the relay, which it reaches through do.
func (j Job) client(do func(*http.Request) (*http.Response, error)) wire.Client {
	return wire.Client{RelayURL: relay.URL, Wire: j.Wire, Model: j.Limits, Do: do}
}
