package secret

import (
	"slices"
	"strings"
)

// wordShare returns the share of a value's letters and digits that form
// something like words: near 1 for names and prose, about 0.15 for random text.
func wordShare(value string) float64 {
	inWords, all := 0, 0
	for start := 0; start < len(value); {
		end := start + 1
		switch c := value[start]; {
		case lower.has(c), upper.has(c) && lower.at(value, end):
			end = lower.skip(value, end)
		case upper.has(c):
			if end = upper.skip(value, end); lower.at(value, end) {
				end-- // it starts the next word
			}
		}
		if alnum.has(value[start]) {
			all += end - start
		}
		if canBeSaid(value[start:end]) {
			inWords += end - start
		}
		start = end
	}
	if all == 0 {
		return 1
	}
	return float64(inWords) / float64(all)
}

func canBeSaid(letters string) bool {
	if len(letters) < 3 {
		return false
	}
	vowels, consonantsInARow := 0, 0
	for i := range len(letters) {
		if strings.IndexByte("aeiouy", letters[i]|' ') >= 0 {
			vowels, consonantsInARow = vowels+1, 0
		} else if consonantsInARow++; consonantsInARow > 4 {
			return false
		}
	}
	return vowels*6 >= len(letters)
}

// isRandom reports whether a machine seems to have made value up.
func isRandom(value string) bool { return wordShare(value) < 0.6 }

var (
	// sampleMarks are too long to turn up in a real token by chance.
	sampleMarks = []string{
		"example", "xxxxxx", "0000000", "aaaaaaaaaaaa", "1234567", "abcdefg", "redacted", "placeholder", "changeme", "deadbeef", "*****",
	}
	// sampleWords give away a value that a person wrote.
	sampleWords = []string{
		"pass", "pwd", "p@ss", "p4ss", "secret", "s3cr", "token", "test", "fake", "dummy", "sample", "mock", "demo", "your", "change",
		"invalid", "wrong", "foo", "xxx", "***", "...", "abc", "12345",
	}
)

func containsAny(value string, parts []string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(value, part) })
}

// isSample reports whether value evidently only stands for a secret.
func isSample(value string) bool {
	if containsAny(value, sampleMarks) || isTemplate(value) {
		return true
	}
	// A short word can be chance in a value that is otherwise random.
	return containsAny(value, sampleWords) && (len(value) < 12 || wordShare(value) > 0.4 || strings.Contains(value, "..."))
}

// isTemplate reports whether a program or a reader is to put something in value's place.
func isTemplate(value string) bool {
	if value == "" {
		return true
	}
	first, rest, last := value[0], value[1:], value[len(value)-1]
	switch {
	case first == '$': // a variable, a command, or a hash such as $2a$10$…
		return (word | dot).all(rest) || strings.ContainsAny(rest[:1], "({") || strings.Contains(rest[:min(len(rest), 16)], "$")
	case first == '%':
		return len(value) <= 5 || last == '%' || rest[0] == '('
	case first == '<' && last == '>', first == '[' && last == ']', first == '{' && last == '}', first == '@' && last == '@':
		return true
	}
	return containsAny(value, []string{"${", "#{", "{{", "{$", "{}", "<%"})
}
