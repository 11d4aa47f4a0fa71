package secret

import (
	"slices"
	"strings"
)

// wordShare returns the share of a value's letters and digits that form
// something like words: near 1 for names and prose, under 0.1 for random text.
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

// followers has, for each letter, those that often follow it in English.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklortuy", "adeilorsuy", "abcdefglmnpqrstvwxy", "aefilortuy", "aeghilnorsu",
	"aeimortu", "abcdefglmnoprstvxz", "aeosu", "aeis", "adefilostuvy", "abeilmopsu", "acdefgiklnostuvy", "abcdfgiklmnoprstuvwx",
	"adehiloprstu", "lu", "acdegiklmnorstuvy", "acehiklopqstuwy", "acehilmoprstuy", "abcefgilmnprst", "aeio", "aehinors", "eipt",
	"elmnopst", "aeio",
}

// canBeSaid lets a long word have a rare pair of letters, as where two words meet.
func canBeSaid(letters string) bool {
	rare := 0
	for i := 1; i < len(letters); i++ {
		if strings.IndexByte(followers[(letters[i-1]|' ')-'a'], letters[i]|' ') < 0 {
			rare++
		}
	}
	return len(letters) >= 3 && rare <= len(letters)/6
}

// isRandom reports whether a machine seems to have made value up.
func isRandom(value string) bool { return wordShare(value) < 0.55 }

var (
	// sampleMarks are too long to turn up in a real token by chance.
	sampleMarks = []string{
		"example", "xxxxxx", "0000000", "aaaaaaaaaaaa", "1234567", "0102030405", "abcdefg", "redacted", "placeholder", "changeme", "deadbeef", "*****",
	}
	// sampleWords give away a value that a person wrote.
	sampleWords = []string{
		"pass", "p@ss", "p4ss", "secret", "s3cr", "token", "test", "fake", "dummy", "sample", "mock", "demo", "your", "change",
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
	return containsAny(value, sampleWords) && (len(value) < 12 || wordShare(value) > 0.3 || strings.Contains(value, "..."))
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
