package relay

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"git-dst/isolate/wire"
)

// requestsTraced numbers this process's requests, so that a reader can pair each with its reply.
var requestsTraced atomic.Int64

// requestTrace tells the trace about one try at a request. It has no text
// from the worker or the provider. The zero value, for no trace, does nothing.
type requestTrace struct {
	log  *slog.Logger
	sent time.Time
}

func (r *Relay) traceRequest(ctx context.Context, c *call, size int, outputLimit int64) requestTrace {
	if !slog.Default().Enabled(ctx, slog.LevelDebug) {
		return requestTrace{}
	}
	log := slog.With("n", requestsTraced.Add(1))
	log.Debug("relay request", "provider", r.config.Provider.Name, "model", r.config.Model, "path", c.Path,
		"bytes", size, "limit", outputLimit, "waited", time.Since(c.admitted))
	return requestTrace{log, time.Now()}
}

// ended takes the status 0 if the provider did not answer.
func (t requestTrace) ended(status int, m *wire.Meter) {
	if t.log == nil {
		return
	}
	usage, reported := m.Usage()
	t.log.Debug("relay reply", "status", status, "cached", usage.Cached, "input", usage.Input, "output", usage.Output,
		"metered", reported, "took", time.Since(t.sent))
}

// traceRefusal leaves out the reason, which may quote the request.
func traceRefusal(status int, cause error) {
	slog.LogAttrs(context.Background(), slog.LevelDebug, "relay refusal", slog.Int("status", status), slog.Bool("cap", errors.Is(cause, ErrCap)))
}
