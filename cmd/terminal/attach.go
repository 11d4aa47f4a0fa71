package terminal

import (
	"bytes"
	"io"
	"os"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Interactive reports whether a person is at both standard input and output.
func Interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// Attach returns a new terminal that mirrors the user's, until detach is called.
// A sandbox gets that one, so that it cannot type into the user's own.
func Attach() (inner *os.File, detach func(), err error) {
	outer, inner, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	_ = pty.InheritSize(os.Stdin, outer) // without a size, programs assume one
	state, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		inner.Close()
		outer.Close()
		return nil, nil, err
	}
	drained := make(chan struct{})
	go func() { _, _ = io.Copy(outer, os.Stdin) }()
	go func() {
		_, _ = io.Copy(os.Stdout, outer)
		close(drained)
	}()
	return inner, func() {
		inner.Close()
		<-drained
		outer.Close()
		_ = term.Restore(int(os.Stdin.Fd()), state)
	}, nil
}

// Writer returns a writer that passes whole lines to s, made inert. Close passes the rest.
func (s *Stream) Writer() io.WriteCloser { return &lineWriter{stream: s} }

type lineWriter struct {
	stream  *Stream
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	const longestLine = 1 << 20
	w.partial = append(w.partial, p...)
	end := bytes.LastIndexByte(w.partial, '\n') + 1
	if len(w.partial) > longestLine {
		end = len(w.partial)
	}
	w.stream.Printf("%s", w.partial[:end])
	w.partial = w.partial[end:]
	return len(p), nil
}

func (w *lineWriter) Close() error {
	w.stream.Printf("%s", w.partial)
	return nil
}
