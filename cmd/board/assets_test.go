package board

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryPhraseIsTranslated(t *testing.T) {
	all := files(t)
	phrases, _, _ := strings.Cut(all["assets/js/zh.js"], "export const words")
	translations := map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^  '(.+)': '(.+)',$`).FindAllStringSubmatch(phrases, -1) {
		translations[match[1]] = match[2]
	}
	unused, uses := maps.Clone(translations), regexp.MustCompile(`\b(?:t\(|count\([^']*'[^']*', )'([^']*)'`)
	places := func(text string) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`\{\d\}`).FindAllString(text, -1)))
	}
	for path, source := range all {
		for _, match := range uses.FindAllStringSubmatch(source, -1) {
			phrase := match[1]
			if delete(unused, phrase); translations[phrase] == "" || !slices.Equal(places(phrase), places(translations[phrase])) {
				t.Errorf("%s: %q is translated as %q", path, phrase, translations[phrase])
			}
		}
	}
	if len(unused) > 0 || len(translations) == 0 {
		t.Errorf("of %d translations, these are unused: %q", len(translations), slices.Sorted(maps.Keys(unused)))
	}
}
