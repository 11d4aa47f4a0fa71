package secret

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
)

// A placeholder is this prefix and some hexadecimal digits. It is one word in
// every language, so it needs no quoting wherever the credential stood.
const (
	PlaceholderPrefix = "DST_MASKED_"
	placeholderBytes  = 6
	placeholderLength = len(PlaceholderPrefix) + 2*placeholderBytes
)

// Key makes a project's placeholders. Without it, a provider could find a weak password by trying.
type Key string

// Placeholder returns the word that stands for value. It is the same every time, so a provider's cache still hits.
func (k Key) Placeholder(value string) string {
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte(value))
	return fmt.Sprintf("%s%x", PlaceholderPrefix, mac.Sum(nil)[:placeholderBytes])
}

// Restore returns text with the credentials of original in place of their placeholders. Other placeholders stay.
func (k Key) Restore(text, original string) string {
	if !strings.Contains(text, PlaceholderPrefix) {
		return text
	}
	var pairs []string
	for _, match := range Find(original) {
		value := original[match.Start:match.End]
		pairs = append(pairs, k.Placeholder(value), value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// GainsPlaceholder reports whether text has a placeholder that original lacks, even one that was cut short or mistyped.
func GainsPlaceholder(text, original string) bool {
	text, original = strings.ReplaceAll(text, "\x00", ""), strings.ReplaceAll(original, "\x00", "") // so that it shows in UTF-16 too
	for {
		start := strings.Index(text, PlaceholderPrefix)
		if start < 0 {
			return false
		}
		text = text[start:]
		word := text[:min(len(text), placeholderLength)]
		digits := word[len(PlaceholderPrefix):]
		if rest := strings.TrimLeft(digits, "0123456789abcdefABCDEF"); rest != digits && !strings.Contains(original, strings.TrimSuffix(word, rest)) {
			return true
		}
		text = text[len(PlaceholderPrefix):]
	}
}
