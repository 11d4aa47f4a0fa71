// Package secret finds credentials in text.
package secret

import "strings"

// A Match is the place of one secret value in a text.
type Match struct {
	Start, End int
	Kind       string // short lower-case words with hyphens, such as "github-token"
}

// Find returns the secrets in text, in order. They never overlap, and none
// spans a line break.
func Find(text string) []Match {
	var found []Match
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isWord(text[end]) {
			end++
		}
		switch word := text[start:end]; {
		case strings.HasPrefix(word, "ghp_") && len(word) >= 40:
			found = append(found, Match{start, end, "github-token"})
		case strings.HasPrefix(word, "AKIA") && len(word) == 20 && !strings.HasSuffix(word, "EXAMPLE"):
			found = append(found, Match{start, end, "aws-access-key"})
		}
		start = end
	}
	return found
}

func isWord(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
