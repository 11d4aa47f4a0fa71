package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
)

const (
	// maxSilence outlasts the ten minutes for which DeepSeek queues a request.
	maxSilence = 11 * time.Minute
	// maxStall is how long a worker that has stopped reading may keep its slot
	// and its reservation from the others.
	maxStall = time.Minute
	// maxReply ends a provider that never stops talking.
	maxReply = 256 << 20
	// minSecret is the length below which a key is a placeholder, such as
	// "ollama", that a model may well write in earnest.
	minSecret = 12
)

// send posts c and copies the reply to w. It calls charge exactly once, before
// the worker can know that the reply is over: with nil if the provider cannot
// have billed it.
func (r *Relay) send(ctx context.Context, w http.ResponseWriter, c *call, url string, output int64, charge func(*wire.Meter)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errors.New("it went silent")) })
	defer silence.Stop()
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})

	pins := r.pins
	pins.MaxOutput = output
	text := c.Body(pins)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(text))
	if err != nil {
		charge(nil)
		return r.stop(err)
	}
	req.Header = c.header
	m := c.Wire.NewMeter()
	trace := r.traceRequest(ctx, c, len(text), output)
	resp, err := provider.Do(req)
	if err != nil {
		trace.ended(0, m)
		if sent.Load() {
			charge(m)
		} else {
			charge(nil)
		}
		return &failure{cause: fmt.Errorf("no answer from provider %s: %s", r.config.Provider.Name, r.redact([]byte(err.Error())))}
	}
	defer resp.Body.Close()
	defer trace.ended(resp.StatusCode, m)
	if resp.StatusCode >= http.StatusMultipleChoices {
		charge(nil)
		return &failure{provider.ReadError(resp, r.config.Key), resp.Header}
	}

	var tail []byte
	body := io.LimitReader(watched{resp.Body, silence}, maxReply)
	if c.Streams() && !strings.Contains(resp.Header.Get("Content-Type"), "json") {
		w.Header().Set("Content-Type", "text/event-stream")
		tail = r.stream(w, body, m)
	} else {
		w.Header().Set("Content-Type", "application/json")
		tail, _ = io.ReadAll(io.LimitReader(body, wire.MaxEvent)) // the worker notices a cut body
		tail = r.redact(tail)
		m.Add(tail)
	}
	charge(m)
	_ = deliver(w, tail) // the worker may be gone
	return nil
}

// stream meters and passes on events as they come, but returns the last one.
func (r *Relay) stream(w http.ResponseWriter, body io.Reader, m *wire.Meter) []byte {
	for lines := wire.Lines(body); lines.Scan(); {
		line := r.redact(lines.Bytes())
		if data := wire.EventData(line); len(data) > 0 {
			m.Add(data)
		}
		if m.Ended() {
			return fmt.Appendf(nil, "%s\n\n", line)
		}
		if deliver(w, fmt.Appendf(nil, "%s\n", line)) != nil || len(line) == 0 && http.NewResponseController(w).Flush() != nil {
			break
		}
	}
	return nil
}

func deliver(w http.ResponseWriter, data []byte) error {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(maxStall)) // a writer without deadlines has no socket to stall
	_, err := w.Write(data)
	return err
}

// redact removes the key, which an error inside a 200 reply may quote.
func (r *Relay) redact(text []byte) []byte {
	if len(r.config.Key) < minSecret {
		return text
	}
	return bytes.ReplaceAll(text, []byte(r.config.Key), []byte("[key]"))
}

// watched restarts a timer whenever its reader delivers.
type watched struct {
	io.Reader
	silence *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	defer w.silence.Reset(maxSilence)
	return w.Reader.Read(p)
}
