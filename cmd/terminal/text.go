// Package terminal owns what reaches a person's terminal or a CI log: escaping,
// colour, paging and lines that are redrawn.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Text makes s inert: controls other than line ends and tabs are spelled out, as
// are the marks that reorder text and the prefixes that CI systems obey.
func Text(s string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		if rest := strings.TrimLeftFunc(line, unicode.IsSpace); strings.HasPrefix(rest, "::") {
			line = line[:len(line)-len(rest)] + `\x3a` + rest[1:]
		}
		for _, command := range []string{"[", "vso[", "teamcity["} {
			line = strings.ReplaceAll(line, "##"+command, `#\x23`+command)
		}
		body, crlf := strings.CutSuffix(line, "\r\n")
		escape(&b, body, "\n\t")
		if crlf {
			b.WriteString("\r\n")
		}
	}
	return b.String()
}

// Line is Text for what must stay on one line, such as a file name.
func Line(s string) string {
	var b strings.Builder
	escape(&b, s, "")
	return Text(b.String())
}

// Fit cuts a line to some columns, and marks the cut with an ellipsis.
func Fit(line string, columns int) string {
	used, cut := 0, 0
	for i, r := range line {
		if used < columns {
			cut = i
		}
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			used++
		}
		if used++; used > columns {
			return line[:cut] + "…"
		}
	}
	return line
}

func acts(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func escape(b *strings.Builder, s, keep string) {
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(b, `\x%02x`, s[0])
		case acts(r) && !strings.ContainsRune(keep, r):
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
}

// JSON makes encoded JSON inert without changing what it decodes to.
func JSON(encoded string) string {
	var b strings.Builder
	for i, r := range encoded {
		if r != '\n' && acts(r) || strings.HasPrefix(encoded[i:], "##") {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
