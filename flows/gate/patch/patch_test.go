package patch_test

import (
	"slices"
	"testing"

	"git-dst/flows/gate/patch"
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
