// Package secret finds credentials in text.
//
// The rules are our own because every tool call of an agent starts this program.
// Linking gitleaks, betterleaks or the detectors of veles adds 1.5 to 3 ms to
// each start, which more than doubles our initialisation, and 6 to 11 MB.
// DefangLabs/secret-detector is light, but knows about a dozen services. Here
// the rules are constant tables, and nothing is compiled.
package secret

import (
	"cmp"
	"slices"
)

// A Match is the place of one secret value in a text.
type Match struct {
	Start, End int
	Kind       string // short lower-case words with hyphens, such as "github-token"
}

func (m Match) length() int { return m.End - m.Start }

// Find returns the secrets in text, in order. They never overlap, and none spans
// a line break: each line of a private key is a match. The text may be a file,
// or output that shows one with line numbers, as a diff or as a quoted string.
// Samples and placeholders are no secrets. The time taken is linear.
func Find(text string) []Match {
	// One secret can hide another that runs into it, so look again without those found.
	const mostRounds = 5
	var found []Match
	text = flatten(text)
	for range mostRounds {
		tokens, named := findByWord(text)
		more := slices.Concat(tokens, findKeys(text), findURLPasswords(text), named)
		if len(more) == 0 {
			break
		}
		found = merge(append(found, more...))
		text = without(text, found)
	}
	return found
}

// findByWord applies the rules that start from a word: a token's prefix, or a secret's name.
func findByWord(text string) (tokens, named []Match) {
	shapes, names := newShapeFinder(text), nameFinder{text: text}
	for start := 0; start < len(text); start++ {
		if !word.has(text[start]) {
			continue
		}
		end := word.skip(text, start)
		if start > 0 && text[start-1] == '%' && end-start > 2 { // as in token%3D…
			start += 2
		}
		if m, ok := shapes.at(start); ok {
			tokens = append(tokens, m)
		}
		if m, ok := names.after(start, end); ok {
			named = append(named, m)
		}
		start = end
	}
	return tokens, named
}

// merge sorts matches and joins those that overlap. Of two that start together, the earlier gives the kind.
func merge(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Match
	for _, m := range matches {
		if last := len(merged) - 1; last >= 0 && m.Start < merged[last].End {
			merged[last].End = max(merged[last].End, m.End)
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}

// longValue is the length from which a rule does not look inside a value that it
// has read. That keeps the time linear on text such as "sk-sk-sk-…".
const longValue = 200
