package terminal

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"golang.org/x/term"
)

// Style is a terminal's graphic rendition.
type Style string

// The styles in use.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Stream is standard output or error. All text written through it is made
// inert. It is safe for concurrent use.
type Stream struct {
	Colour bool

	mu     sync.Mutex
	file   *os.File
	out    io.Writer // file, or a pager's input
	footer []string  // lines kept at the bottom
}

// NewStream returns the Stream of f, without colour.
func NewStream(f *os.File) *Stream { return &Stream{file: f, out: f} }

// IsTerminal reports whether a person is watching, on a terminal that can redraw.
func (s *Stream) IsTerminal() bool {
	return term.IsTerminal(int(s.file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Printf writes formatted text.
func (s *Stream) Printf(format string, args ...any) { s.Paint(Plain, format, args...) }

// Paint writes formatted text in a style.
func (s *Stream) Paint(style Style, format string, args ...any) {
	text := Text(fmt.Sprintf(format, args...))
	if body := strings.TrimRight(text, "\n"); s.Colour && style != Plain {
		text = "\x1b[" + string(style) + "m" + body + "\x1b[m" + text[len(body):]
	}
	s.Raw([]byte(text))
}

// Indent writes text as an indented block.
func (s *Stream) Indent(text string) {
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		s.Printf("%s\n", strings.TrimRight("    "+line, " \r\n"))
	}
}

// Raw writes bytes that the caller knows to be safe.
func (s *Stream) Raw(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draw(data, s.footer)
}

// Footer replaces the lines that are kept below everything else.
func (s *Stream) Footer(lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	columns, height, err := term.GetSize(int(s.file.Fd()))
	if err != nil || height < 4 || columns < 2 {
		columns, height = 80, 24
	}
	// Lines that scrolled away could not be erased.
	if room := height - 2; len(lines) > room {
		lines = append(lines[:room-1:room-1], fmt.Sprintf("and %d more", len(lines)-room+1))
	}
	fitted := make([]string, len(lines))
	for i, line := range lines {
		fitted[i] = Fit(Line(line), columns)
	}
	s.draw(nil, fitted)
}

func (s *Stream) draw(data []byte, footer []string) {
	var frame []byte
	if len(s.footer) > 0 {
		frame = fmt.Appendf(frame, "\x1b[%dA\r\x1b[J", len(s.footer))
	}
	frame = append(frame, data...)
	if s.footer = footer; len(footer) > 0 {
		frame = fmt.Appendf(frame, "\x1b[?7l%s\x1b[?7h\n", strings.Join(footer, "\n")) // with wrapping off
	}
	_, _ = s.out.Write(frame) // a reader that has gone wants no more
}

// Page sends what follows through a pager, until wait is called.
func (s *Stream) Page(pager string) (wait func()) {
	cmd := exec.Command("/bin/sh", "-c", pager)
	cmd.Stdout, cmd.Stderr = s.file, os.Stderr
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...) // Git's defaults; the user's come later and win
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {}
	}
	s.out = input
	return func() {
		input.Close()
		_ = cmd.Wait()
		s.out = s.file
	}
}
