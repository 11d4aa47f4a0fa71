package scope_test

import (
	"strings"
	"testing"

	"git-dst/flows/scope"
)

func TestClean(t *testing.T) {
	for entry, want := range map[string]string{
		" ./a//b/ ": "a/b/", "a/../b": "b", "./": ".", "*.go": "*.go",
		"../a": "leaves", "/etc": "leaves", "a/../../b": "leaves", "~/a": "leaves",
		".GIT/hooks": "is inside", `a\b`: "has a backslash", "a[": "is not", " ": "is blank",
	} {
		got, err := scope.Clean(entry)
		if err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Clean(%q) = %q, %v; want %q", entry, got, err, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		entry, file string
		want        bool
	}{
		{".", "a/b", true}, {"a", "a/b/c", true}, {"a/", "a", true}, {"a", "ab", false}, {"a/b", "a", false},
		{"*.go", "a/b.go", true}, {"a/*.go", "a/b/c.go", true}, {"a/*.go", "a", false}, {"*.go", "A.GO", false},
		{"a/**/x.go", "a/x.go", true}, {"a/**/x.go", "a/bx.go", false}, {"a/**", "a/b/c", true},
		{"pkg/*/", "pkg/a/b.go", true}, {"app/[id]/page.tsx", "app/[id]/page.tsx", true}, {"*.{c,h}", "x/y.h", true},
	} {
		if got := (scope.Scope{c.entry}).Covers(c.file); got != c.want {
			t.Errorf("%q covers %q: got %v", c.entry, c.file, got)
		}
	}
}

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"a", "a/b", true}, {"a/", "ab/", false}, {".", "*.md", true}, {"*.go", "README.md", false},
		{"*.go", "docs", true}, {"a/*.go", "a", true}, {"a/*.go", "b", false}, {"a/*.go", "a/x.go", true},
		{"*.go", "*.md", false}, {"*_test.go", "a/*.go", true}, {"a/*", "b/*", false}, {"*.yml", ".github", true},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			if _, got := (scope.Scope{pair[0]}).Overlap(scope.Scope{pair[1]}); got != c.want {
				t.Errorf("%q overlaps %q: got %v", pair[0], pair[1], got)
			}
		}
	}
}
