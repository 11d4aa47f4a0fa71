package shell_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"git-dst/flows/coordinator/gate/shell"
	"git-dst/flows/coordinator/hookjson"
)

func tree(t testing.TB) shell.Place {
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
		`x=ab; for i in {1..99}; do x=$x$x; done`,
		"\n" + strings.Repeat("(", 3<<20),
		`cat /dev/zero | git apply`,
	} {
		if got := shell.Analyze("touch first; "+script, tree(t)).Writes; len(got) != 1 {
			t.Errorf("%s writes %q", script, got)
		}
	}
}

func TestAGlobReadsOnlySoMuch(t *testing.T) {
	at := tree(t)
	for i := range 300 {
		if err := os.WriteFile(filepath.Join(at.Root, "src", strconv.Itoa(i)), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got := shell.Analyze("rm src/*; ls "+strings.Repeat("src/* ", 20)+"; cat *.md", at)
	if len(got.Writes) != 256 || filepath.Base(got.Reads[0]) != "*.md" {
		t.Errorf("%d writes, and the reads %q", len(got.Writes), got.Reads)
	}
}

// FuzzAnalyze checks that any script gives clean paths, hides no write that comes
// before it, and does nothing while it is only text.
func FuzzAnalyze(f *testing.F) {
	at := tree(f)
	for _, script := range []string{
		`cd src && for f in *.go {a,b}; do sed -i.b "s/a/b/" "${f%.go}" >|$(pwd)/x; done`,
		"git -C . apply -p0 <<-EOF\n\t--- ${x:=y}\nEOF\nfind . -exec env -C ~ cp -t {} $((1+2)) \\; | xargs -I{} patch <(cat fix.patch)",
		`declare -a x=(1); x[1]+=2; eval "mv ${x[@]:1} ${!x} ${x//a/b} ${#x}" 2>&1; [[ $(mkdir -p a) ]]; case a in b) sh -c 'rm a';; esac`,
		`x=ab; echo ${x:1:-9} ${x: -9} ${x[-5]} $((1/0)) $((2**-1)) $((x<<-1)) ${x^^[} ${x@Q} ${x@P} ${x@a} ${!x*} ${@:2} ${x/#/y} {z..a..0} $'\U0' ~+ @(a|b)`,
	} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		e := shell.Analyze("touch first\n"+script, at)
		for _, path := range slices.Concat(e.Reads, e.Writes, e.Sweeps) {
			if !filepath.IsAbs(path) || path != filepath.Clean(path) {
				t.Errorf("%q is not absolute and clean", path)
			}
		}
		// The parser looks ahead, and what it then meets may be no text at all.
		if first := filepath.Join(at.Dir, "first"); utf8.ValidString(script) && !slices.Contains(e.Writes, first) {
			t.Errorf("the writes are %q", e.Writes)
		}
		if e := shell.Analyze("echo "+hookjson.Quote(script), at); len(e.Reads)+len(e.Writes)+len(e.Sweeps) > 0 {
			t.Errorf("quoted, it has the effects %q", e)
		}
	})
}
