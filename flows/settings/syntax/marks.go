// Package syntax holds what settings and plans need of their text and its decoder
// does not give: where its punctuation is, a bound on nesting, and the likely cause
// of a syntax error.
package syntax

import (
	"fmt"
	"iter"
	"strings"
)

// maxDepth bounds nesting, as the TOML decoder's memory grows with the square of it.
const maxDepth = 16

// Mark is a line break, a punctuation mark, or the # that starts a comment.
type Mark struct {
	Char   byte
	Offset int
	Depth  int // how many brackets and braces are open after it
}

// Marks yields those of TOML text that are outside its strings and comments.
func Marks(text string) iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		for i, depth := 0, 0; i < len(text); i += tokenLength(text[i:]) {
			switch text[i] {
			case '[', '{':
				depth++
			case ']', '}':
				depth--
			case '\n', '=', ',', '.', '#':
			default:
				continue
			}
			if !yield(Mark{text[i], i, depth}) {
				return
			}
		}
	}
}

// tokenLength is that of the string or comment that text starts with, or else 1.
func tokenLength(text string) int {
	quote := text[:1]
	if quote == "#" {
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment)
	} else if quote != `"` && quote != "'" {
		return 1
	}
	end := quote
	if len(text) >= 3 && strings.Trim(text[:3], quote) == "" {
		end = text[:3]
	}
	for i := len(end); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote == `"`:
			i++
		case end == quote && text[i:i+1] == end:
			return i + 1
		case strings.HasPrefix(text[i:], end): // its content may end with quotes
			return len(text) - len(strings.TrimLeft(text[i:], quote))
		}
	}
	return len(text)
}

// CheckDepth refuses TOML whose lists, tables or dotted keys nest too deeply to decode.
func CheckDepth(text string) error {
	dots := 0
	for m := range Marks(text) {
		if dots++; m.Char != '.' {
			dots = 0
		}
		if m.Depth > maxDepth || dots >= maxDepth {
			return fmt.Errorf("line %d nests more than %d levels deep", 1+strings.Count(text[:m.Offset], "\n"), maxDepth)
		}
	}
	return nil
}
