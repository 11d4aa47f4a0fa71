package syntax

import "strings"

// Hint returns a clause to add to a syntax error on a line of text, counted from 1, if
// that line has what a word processor, a web page or a chat leaves in a file.
func Hint(text string, line int) string {
	for content := range strings.Lines(text) {
		if line--; line == 0 {
			return hint(strings.TrimRight(content, "\r\n"))
		}
	}
	return ""
}

func hint(line string) string {
	switch {
	case strings.Contains(line, "\x00"):
		return "; save it as UTF-8"
	case strings.Contains(line, "\r"):
		return "; end its lines with LF or CRLF"
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return "; remove the Markdown fence around it"
	case strings.ContainsAny(line, "“”„‘’«»＂"):
		return `; the line has a typographic quote, where only " can enclose text`
	case strings.ContainsAny(line, "\u00a0\u202f\u3000\u200b\ufeff"):
		return "; the line has a no-break or invisible space, so type it again"
	}
	return ""
}
