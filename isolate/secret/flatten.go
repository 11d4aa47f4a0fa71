package secret

import (
	"strconv"
	"strings"
)

// masked stands for each byte of a placeholder. It is in no charset.
const masked = '\x1A'

// flatten undoes what quoting and colouring have done to a text, and blanks out
// placeholders, so that the rules need know of neither. Every byte keeps its place:
// an escape is filled with its character, or padded with spaces.
func flatten(text string) string {
	flat := []byte(text)
	fill := func(start, end int, c byte) {
		for i := start; i < end; i++ {
			flat[i] = c
		}
	}
	for i := index(text, 0, `\`); i >= 0; i = index(text, i, `\`) {
		c, end := unescape(text, i)
		switch {
		case c == '\x1B':
			fill(i, colourEnd(text, end), ' ')
		case c == '\n' || (blank | quote).has(c):
			fill(i, end, ' ')
			flat[end-1] = c
		case c != 0:
			fill(i, end, c)
		}
		i = end
	}
	for i := index(text, 0, "\x1B"); i >= 0; i = index(text, i+1, "\x1B") {
		fill(i, colourEnd(text, i+1), ' ')
	}
	for i := index(text, 0, PlaceholderPrefix); i >= 0; i = index(text, i, PlaceholderPrefix) {
		end := word.skip(text, i)
		fill(i, end, masked)
		i = end
	}
	return string(flat)
}

// without returns a flat text as it would be with placeholders for matches, which are in order.
func without(text string, matches []Match) string {
	flat := []byte(text)
	for _, m := range matches {
		for i := m.Start; i < m.End || i < len(flat) && word.has(flat[i]); i++ {
			flat[i] = masked
		}
	}
	return string(flat)
}

// unescape reads the escape at i, however often it was quoted. c is 0 if it is of no interest.
func unescape(text string, i int) (c byte, end int) {
	for i < len(text) && text[i] == '\\' {
		i++
	}
	if i == len(text) {
		return 0, i
	}
	if n := strings.IndexByte(`nrt"'/`, text[i]); n >= 0 {
		return "\n\r\t\"'/"[n], i + 1
	}
	if end := i + len("u0000"); text[i] == 'u' && end <= len(text) {
		if code, err := strconv.ParseUint(text[i+1:end], 16, 7); err == nil && !word.has(byte(code)) {
			return byte(code), end
		}
	}
	return 0, i
}

// colourEnd returns the end of a terminal's colour code, whose ESC ends at i.
func colourEnd(text string, i int) int {
	if !strings.HasPrefix(text[i:], "[") {
		return i
	}
	end := len(text) - len(strings.TrimLeft(text[i+1:], "0123456789;"))
	if end < len(text) && (text[end] == 'm' || text[end] == 'K') {
		return end + 1
	}
	return i
}

// index returns the first place of s in text from start on, or -1.
func index(text string, start int, s string) int {
	if i := strings.Index(text[start:], s); i >= 0 {
		return start + i
	}
	return -1
}
