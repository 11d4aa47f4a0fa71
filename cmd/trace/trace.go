// Package trace turns on the diagnostic log that GIT_DST_TRACE asks for.
//
// The other layers call log/slog at the debug level, which writes nothing until
// Start sets a handler. They log names, numbers and times. They never log a key,
// a brief, a file's content or the text of an error, which could quote any of those.
package trace

import (
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
)

// Variable names the trace's destination as GIT_TRACE does: 1, 2 or true for standard
// error, or the absolute path of a file. Child processes inherit it; a sandbox does not.
const Variable = "GIT_DST_TRACE"

// Start begins the trace, if one is asked for. A trace that cannot be written
// gets a warning on stderr, and the command goes on without it.
func Start(stderr io.Writer) {
	out, err := destination(os.Getenv(Variable), stderr)
	if err != nil {
		fmt.Fprintf(stderr, "git dst: %s is ignored: %v.\n", Variable, err)
	}
	if out == nil {
		return
	}
	// SetDefault would also take over package log, in which libraries quote what they read.
	defer log.SetOutput(log.Writer())
	defer log.SetFlags(log.Flags())
	slog.SetDefault(newLogger(out))
}

// newLogger writes each record as one line in one call, so that processes can share
// a file. The text handler escapes control characters, so no value can act on a terminal.
func newLogger(out io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{
		Level: slog.LevelDebug,
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			switch {
			case a.Key == slog.LevelKey: // there is only one
				return slog.Attr{}
			case a.Value.Kind() == slog.KindTime: // many steps take less than the usual millisecond
				return slog.String(a.Key, a.Value.Time().Format("2006-01-02T15:04:05.000000Z07:00"))
			}
			return a
		},
	})).With("pid", os.Getpid())
}

// destination returns nil if there is to be no trace.
func destination(value string, stderr io.Writer) (io.Writer, error) {
	switch strings.ToLower(value) {
	case "", "0", "false":
		return nil, nil
	case "1", "2", "true":
		return stderr, nil
	}
	if !filepath.IsAbs(value) {
		return nil, errors.New("it must be 1, or the absolute path of a file")
	}
	switch {
	case names(value, os.Stderr):
		return stderr, nil
	case names(value, os.Stdout):
		return nil, errors.New("it names standard output, which is for results")
	}
	file, err := os.OpenFile(value, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return file, nil // it stays open until the process ends
}

// names reports whether path leads to the file that stream has open.
func names(path string, stream *os.File) bool {
	named, err := os.Stat(path)
	if err != nil {
		return false
	}
	open, err := stream.Stat()
	return err == nil && os.SameFile(named, open)
}
