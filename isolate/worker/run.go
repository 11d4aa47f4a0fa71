package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"git-dst/isolate/sandbox"
)

// Bounds on what comes out of a box.
const (
	maxLine       = 32 << 20
	maxReport     = 4 << 20
	maxTranscript = 64 << 20
	eventOverhead = 256 // so that empty events count too
)

var errFlood = errors.New("the worker was stopped for producing too much output")

// run is the host's record of one job.
type run struct {
	box   *sandbox.Box
	job   Job
	past  conversation
	on    func(Event)
	abort context.CancelCauseFunc

	conversation conversation
	step         int
	transcript   int // bytes
	report       string
	asked        *Request
	finished     bool
	failure      error // as the worker gave it
}

// record passes on an event from the box, and notes it for a later attempt.
func (r *run) record(e Event) {
	if e.Kind == Think {
		// The built-in worker stops itself, a step later, with a report.
		if r.step++; r.step > maxSteps+1 {
			r.abort(fmt.Errorf("%w within %d steps", ErrStuck, maxSteps))
		}
	}
	e.Step = r.step
	e = e.bounded()
	if r.spend(len(e.Text) + eventOverhead) {
		r.conversation.note(e)
		if r.on != nil {
			r.on(e)
		}
	}
}

// spend reports whether the host will keep n more bytes from the box.
func (r *run) spend(n int) bool {
	if r.transcript += n; r.transcript > maxTranscript {
		r.abort(errFlood)
	}
	return r.transcript <= maxTranscript
}

// lines returns a writer that hands each whole line to handle.
func (r *run) lines(handle func(line []byte)) *lineWriter {
	return &lineWriter{handle: handle, overflow: func() { r.abort(errFlood) }}
}

type lineWriter struct {
	handle   func([]byte)
	overflow func()
	partial  []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		w.partial = append(w.partial, piece...)
		if len(w.partial) > maxLine {
			w.overflow()
			return 0, errFlood
		}
		if piece[len(piece)-1] == '\n' {
			w.handle(w.partial)
			w.partial = nil
		}
	}
	return len(p), nil
}
