package terminal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/cmd/terminal"
)

// written returns all that use writes to a stream on a file.
func written(t *testing.T, use func(*terminal.Stream)) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	use(terminal.NewStream(file))
	data, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestStreams(t *testing.T) {
	const (
		erase           = "\x1b[1A\r\x1b[J"
		wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
	)
	for _, c := range []struct {
		name string
		use  func(*terminal.Stream)
		want string
	}{
		{"no colour unless asked", func(s *terminal.Stream) { s.Paint(terminal.Red, "a\n") }, "a\n"},
		{"colour ends before the line does, and text cannot add any", func(s *terminal.Stream) {
			s.Colour = true
			s.Paint(terminal.Red, "%s\n", "\x1b[32m")
		}, "\x1b[31m" + `\x1b[32m` + "\x1b[m\n"},
		{"a block leaves no trailing space", func(s *terminal.Stream) { s.Indent("a\n\nb\n\n") }, "    a\n\n    b\n"},
		{"a command for CI is caught across writes", func(s *terminal.Stream) {
			w := s.Writer()
			fmt.Fprint(w, "one\n:")
			fmt.Fprint(w, ":error\nunended")
			w.Close()
		}, "one\n" + `\x3a:error` + "\nunended"},
		{"a footer stays below later text until it is cleared", func(s *terminal.Stream) {
			s.Footer([]string{"busy"})
			s.Printf("news\n")
			s.Footer(nil)
		}, wrapOff + "busy" + wrapOn + "\n" + erase + "news\n" + wrapOff + "busy" + wrapOn + "\n" + erase},
		{"a footer fits the screen", func(s *terminal.Stream) {
			s.Footer(slices.Repeat([]string{strings.Repeat("x", 100)}, 30))
		}, wrapOff + strings.Repeat(strings.Repeat("x", 79)+"…\n", 21) + "and 9 more" + wrapOn + "\n"},
		{"a pager has the text until it is waited for", func(s *terminal.Stream) {
			wait := s.Page("tr a-z A-Z")
			s.Printf("paged\n")
			wait()
			s.Printf("direct\n")
		}, "PAGED\ndirect\n"},
	} {
		if got := written(t, c.use); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}
