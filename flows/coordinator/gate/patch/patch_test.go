package patch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/coordinator/gate/patch"
)

func TestTargets(t *testing.T) {
	envelope := "*** Begin Patch\r\n*** Add File: new file.go\r\n+*** Add File: quoted\r\n" +
		"  *** Update File: a.go \n*** Move to: b.go\n@@\n-x\n+y\n*** Delete File: /abs/c.go\n*** Update File: a.go\n*** End Patch"
	if got, want := patch.Targets(envelope), []string{"new file.go", "a.go", "b.go", "/abs/c.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiffTargets(t *testing.T) {
	for name, tt := range map[string]struct {
		diff  string
		strip int
		want  []string
	}{
		"edit":           {"--- a/x.go\t2026-01-01\n+++ b/x.go\n@@ -1 +1 @@\n-a\n+b\n", 1, []string{"x.go"}},
		"add, with CRLF": {"--- /dev/null\r\n+++ d/x.go\r\n@@ -0,0 +1 @@\r\n+b\r\n", 0, []string{"d/x.go"}},
		"rename":         {"diff --git a/x b/d/y\nrename from x\nrename to d/y\n", 1, []string{"x", "d/y"}},
		"copy":           {"diff --git a/x b/y\ncopy from x\ncopy to y\n", 1, []string{"y"}},
		"mode":           {"diff --git a/run me b/run me\nold mode 100644\nnew mode 100755\n", 1, []string{"run me"}},
		"quoted":         {`+++ "b/caf\303\251"` + "\n", 1, []string{"café"}},
		"SQL comment":    {"--- a/q\n+++ b/q\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n\n--- a/r\n", 1, []string{"q", "r"}},
		"malformed":      {"diff --git \n@@\n--- \"\n", 1, nil},
	} {
		if got := patch.DiffTargets(tt.diff, tt.strip); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

// FuzzTargets checks that any text names each file once, and that as the content of a file it names none.
func FuzzTargets(f *testing.F) {
	f.Add("*** Add File: a\n*** Move to: b\r\n", 1)
	f.Add("diff --git a/x b/x\n--- \"a/\\303\"\n+++ b/y\t1\n@@ -1,2 +1 @@\n\\ No newline\nrename to z\n", 0)
	f.Fuzz(func(t *testing.T, text string, strip int) {
		for _, files := range [][]string{patch.Targets(text), patch.DiffTargets(text, strip)} {
			if slices.Contains(files, "") || len(slices.Compact(slices.Sorted(slices.Values(files)))) != len(files) {
				t.Errorf("the targets are %q", files)
			}
		}
		marked := func(sign string) string { return sign + strings.ReplaceAll(text, "\n", "\n"+sign) + "\n" }
		envelope := "*** Begin Patch\n*** Add File: a\n" + marked("+") + "*** Delete File: b\n*** End Patch"
		diff := fmt.Sprintf("--- a/a\n+++ b/a\n@@ -1,%d +1,%[1]d @@\n%s%s%s--- a/b\n", 2*(strings.Count(text, "\n")+1), marked("-"), marked("+"), marked(" "))
		for _, files := range [][]string{patch.Targets(envelope), patch.DiffTargets(diff, 1)} {
			if !slices.Equal(files, []string{"a", "b"}) {
				t.Errorf("with the text as content, the targets are %q", files)
			}
		}
	})
}
