package cli

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"
)

// stdin is standard input as a reader that an interrupt ends. A person is told that it is waited for.
func (a *app) stdin(ctx context.Context) io.ReadCloser {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		a.notify("Reading standard input; end it with Ctrl-D on a line of its own")
	}
	r, w := io.Pipe()
	go func() {
		defer context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })()
		_, err := io.Copy(w, os.Stdin)
		w.CloseWithError(err)
	}()
	return r
}
