package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime/debug"

	"git-dst/isolate/provider"
	"git-dst/isolate/worker/tool"
)

// Serve is the built-in worker. Give it to sandbox.Main: it runs inside the
// box, in the tree.
func Serve(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	// Dozens of workers run at once and mostly wait: memory is dearer than time.
	debug.SetGCPercent(25)
	return serve(ctx, stdin, stdout, provider.Do)
}

// serve does the job that stdin orders, and reaches the relay through do.
func serve(ctx context.Context, stdin io.Reader, stdout io.Writer, do func(*http.Request) (*http.Response, error)) error {
	in, out := json.NewDecoder(stdin), json.NewEncoder(stdout)
	var o order
	if err := in.Decode(&o); err != nil {
		return fmt.Errorf("read the job: %w", err)
	}
	instructions := readInstructions(o.Job.Limits.Context)
	if o.Survey {
		dir, err := os.Getwd()
		return errors.Join(err, out.Encode(survey{Dir: dir, Instructions: instructions}))
	}

	l := &loop{
		job:      o.Job,
		out:      out,
		steering: listen(ctx, in),
		tools:    tool.Set{Names: o.Job.tools(), Limit: o.Job.answerLimit(), PlaceholderKey: o.Job.PlaceholderKey},
		output:   o.Job.outputLimit(1),
	}
	l.client = o.Job.client(do)
	l.client.OnRetry = func(err error) { l.note("%v; asking again", err) }
	if o.Steps > 0 {
		l.messages, l.checks.stale = o.Past.Messages, true
	} else {
		l.begin(o.Job.system(instructions), o.Past)
	}
	report, err := l.work(ctx, o.Steps)
	end := ending{Report: report, Asks: errors.Is(err, errAsks)}
	if err != nil {
		_, end.Stuck = errors.AsType[stuckError](err)
		end.Error = err.Error()
	}
	return out.Encode(update{End: &end})
}

// listen delivers the steering messages that follow the order.
func listen(ctx context.Context, in *json.Decoder) <-chan string {
	messages := make(chan string, 64)
	go func() {
		for text := ""; in.Decode(&text) == nil; {
			select {
			case messages <- text:
			case <-ctx.Done():
				return
			}
		}
	}()
	return messages
}
