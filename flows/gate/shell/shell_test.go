package shell_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-dst/flows/gate/shell"
)

func tree(t *testing.T) shell.Place {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "src"), 0o755); err != nil {
		t.Fatal(err)
	}
	const diff = "diff --git a/src/a.go b/src/a.go\n--- a/src/a.go\n+++ b/src/a.go\n"
	for name, content := range map[string]string{"src/a.go": "", "src/b.go": "", "README.md": "", "fix.patch": diff} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return shell.Place{Dir: root, Root: root, Env: map[string]string{"HOME": "/home/user"}}
}

// inTree words the effects within the tree as the table's headings do.
func inTree(e shell.Effects, root string) string {
	var effects []string
	for verb, paths := range map[string][]string{"read": e.Reads, "write": e.Writes, "sweep": e.Sweeps} {
		for _, path := range paths {
			if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
				effects = append(effects, verb+" "+rel)
			}
		}
	}
	slices.Sort(effects)
	return cmp.Or(strings.Join(effects, ", "), "nothing")
}

func TestCommandsThatAgentsType(t *testing.T) {
	table, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	at, want, harmless := tree(t), "", 0
	for line := range strings.SplitSeq(string(table), "\n") {
		if heading, ok := strings.CutPrefix(line, "== "); ok {
			want = heading
		} else if line != "" && want != "" {
			if got := inTree(shell.Analyze(strings.ReplaceAll(line, "⏎", "\n"), at), at.Root); got != want {
				t.Errorf("%s\n\tgot %s, want %s", line, got, want)
			}
			if want == "nothing" || strings.HasPrefix(want, "read") {
				harmless++
			}
		}
	}
	if harmless < 200 {
		t.Errorf("the table has only %d harmless commands", harmless)
	}
}

func TestCommandsAreUnwrapped(t *testing.T) {
	got := shell.Analyze(`X=1 env Y=2 timeout 5 bash -c '/usr/bin/git -C . dst "off"'`, tree(t)).Commands
	if len(got) != 1 || !slices.Equal(got[0], []string{"git-dst", "off"}) {
		t.Errorf("got %q", got)
	}
}

func TestEndlessScriptsEnd(t *testing.T) {
	for _, script := range []string{
		`x='eval "$x"'; eval "$x"`,
		`for a in {1..999}; do for b in {1..999}; do for c in {1..999}; do :; done; done; done`,
		`echo {1..99999999999}`,
		strings.Repeat("echo $(", 60) + strings.Repeat(")", 60),
		`cat /dev/zero | git apply`,
	} {
		if got := shell.Analyze("touch first; "+script, tree(t)).Writes; len(got) != 1 {
			t.Errorf("%s writes %q", script, got)
		}
	}
}

func TestAnyWordsGiveAbsolutePaths(t *testing.T) {
	at := tree(t)
	words := strings.Fields(`git apply patch sed cp mv find -exec xargs env sh cd eval -i -c -t -C -- - '' "$x" ${x:=y} {} \; | > << < $( ) src ~ a= && ;`)
	rapid.Check(t, func(t *rapid.T) {
		e := shell.Analyze(strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 8).Draw(t, "words"), " "), at)
		for _, path := range slices.Concat(e.Reads, e.Writes, e.Sweeps) {
			if !filepath.IsAbs(path) {
				t.Fatalf("%q is not absolute", path)
			}
		}
	})
}
