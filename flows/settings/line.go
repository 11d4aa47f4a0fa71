package settings

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// lineOf returns the line of a valid document on which key first appears, as it is spelt,
// or else guess. The decoder has no line for a table that a dotted name implies, and gives
// the last one of a value that has several.
func lineOf(text string, key toml.Key, guess int) int {
	if line, found := statements(text).lineOf(key); found && key != nil {
		return line
	}
	return max(guess, 1)
}

func (all pieces) lineOf(key toml.Key) (line int, found bool) {
	line = 1
	for _, p := range all {
		start := line + strings.Count(until(p.before, "="), "\n") // in an inline table, comments may come first
		if len(p.key) >= len(key) && slices.Equal(p.key[:len(key)], key) {
			return start, true
		}
		if items, isTable := p.items(); isTable {
			if inner, found := items.lineOf(key); found {
				return start + inner - 1, true
			}
		}
		line += strings.Count(p.String(), "\n")
	}
	return 0, false
}
