package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"git-dst/isolate/provider"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/wire"
)

// The host and Serve exchange JSON lines. In go an order and then each
// steering message, as a string; out come updates.
type order struct {
	Job    Job
	Past   conversation
	Steps  int  // taken before a Request, which this goes on from; else 0
	Survey bool // only describe the tree, for another runtime
}

// update is one piece of news from the box. The conversation comes out as it
// grows, so that the host has it however the box ends.
type update struct {
	Event   *Event         `json:",omitempty"`
	Append  *wire.Message  `json:",omitempty"`
	Replace []wire.Message `json:",omitempty"`
	End     *ending        `json:",omitempty"`
}

type ending struct {
	Report string
	Error  string
	Stuck  bool
	Asks   bool // its first unanswered call is a Request
}

// builtin is the host side of the built-in worker.
func (r *run) builtin(ctx context.Context) error {
	first := order{Job: r.job, Past: r.past, Steps: r.step}
	first.Job.Conversation = nil
	stdin, feed := io.Pipe()
	feeding, stop := context.WithCancel(ctx)
	var feeder sync.WaitGroup
	feeder.Go(func() {
		defer feed.Close()
		enc := json.NewEncoder(feed)
		for err := enc.Encode(first); err == nil; {
			select {
			case text, ok := <-first.Job.Messages:
				if !ok {
					return
				}
				err = enc.Encode(text)
			case <-feeding.Done():
				return
			}
		}
	})
	_, err := r.box.Run(ctx, sandbox.Command{Self: true, Stdin: stdin, Output: r.lines(r.update)})
	stop()
	stdin.Close()
	feeder.Wait()
	if err == nil && !r.finished {
		return errors.New("the built-in worker ended without a report")
	}
	return err
}

func (r *run) update(line []byte) {
	var u update
	if err := json.Unmarshal(line, &u); err != nil {
		r.abort(fmt.Errorf("read the built-in worker's output: %w", err))
		return
	}
	switch {
	case u.Event != nil:
		r.record(*u.Event)
	case u.Append != nil && r.spend(len(line)):
		r.conversation.Messages = append(r.conversation.Messages, *u.Append)
	case u.Replace != nil:
		r.conversation.Messages = u.Replace
	case u.End != nil && u.End.Asks:
		r.asked = r.request()
		r.finished = r.asked != nil
	case u.End != nil:
		r.finished, r.report = true, u.End.Report
		if reason := provider.OneLine(u.End.Error, 1000); u.End.Stuck {
			r.failure = fmt.Errorf("%w: %s", ErrStuck, reason)
		} else if reason != "" {
			r.failure = errors.New(reason)
		}
	}
}
