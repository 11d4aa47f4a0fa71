package tomledit

import (
	"strings"

	"github.com/BurntSushi/toml"
)

// LineOf returns the line of text on which key first appears, as it is spelt,
// or else guess. The decoder has no line for a table that a dotted name implies, and gives
// the last one of a value that has several.
func LineOf(text string, key toml.Key, guess int) int {
	if line, found := statements(text).lineOf(key); found && key != nil {
		return line
	}
	return max(guess, 1)
}

func (all segments) lineOf(key toml.Key) (line int, found bool) {
	line = 1
	for _, s := range all {
		start := line + strings.Count(until(s.before, "="), "\n") // in an inline table, comments may come first
		if (Editor{}).HasPrefix(s.key, key) {
			return start, true
		}
		if items, isTable := s.items(); isTable {
			if inner, found := items.lineOf(key); found {
				return start + inner - 1, true
			}
		}
		line += strings.Count(s.String(), "\n")
	}
	return 0, false
}
