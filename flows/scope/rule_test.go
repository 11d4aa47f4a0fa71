package scope_test

import (
	"strings"
	"testing"

	"git-dst/flows/scope"
)

func TestRules(t *testing.T) {
	for typed, files := range map[string]struct{ covered, spared string }{
		"c.csv":    {"c.csv a/b/c.csv a/c.csv/d", "abc.csv"},
		"data/":    {"data/a svc/data/b/c", "database/a"},
		"./data":   {"data data/a", "svc/data/a"},
		"/data":    {"data/a", "svc/data/a"},
		`svc\data`: {"svc/data/a", "x/svc/data/a"},
		"dump-*":   {"dump-1 a/dump-1 a/dump-1/b", "a/redump-1"},
		"a/*.d":    {"a/x.d a/b/x.d a/x.d/y", "b/x.d"},
		"a*z":      {"a/b/z", "b/z"},
		"[id]":     {"[id]/a app/[id]/a", "app/id/a"},
		".":        {"a b/c", ""},
	} {
		text, err := scope.CleanRule(typed)
		if again, _ := scope.CleanRule(text); err != nil || again != text {
			t.Fatalf("%s: got %q, then %q, and %v", typed, text, again, err)
		}
		for want, list := range map[bool]string{true: files.covered, false: files.spared} {
			for file := range strings.FieldsSeq(list) {
				if scope.NewRule(text).Covers(file) != want {
					t.Errorf("%s covers %s: want %v", typed, file, want)
				}
			}
		}
	}
	for _, typed := range []string{"", "../x", ".git/config", "[a"} {
		if text, err := scope.CleanRule(typed); err == nil {
			t.Errorf("%q was taken as %q", typed, text)
		}
	}
}
