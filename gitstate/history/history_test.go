package history

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// repository is a real one, whose user has display settings that must change no answer.
type repository struct {
	*History
	t   *testing.T
	dir string
}

func newRepository(t *testing.T, script string) repository {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := repository{t: t, dir: t.TempDir()}
	r.sh(`git init -qb main; git config user.name Test; git config user.email test@example.com
		git config color.ui always; git config diff.renames false; git config log.showRoot false; git config core.quotePath false
		commit() { git add -A; git commit -qm "$1"; git tag "$1"; }
		` + script)
	r.History = Open(git.User(r.dir))
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (r repository) sh(script string) string {
	r.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.dir
	out, err := cmd.Output()
	r.must(err)
	return strings.TrimSpace(string(out))
}

func (r repository) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r repository) id(name string) object.ID { return object.ID(r.sh("git rev-parse " + name)) }

func (r repository) want(got []string, want ...string) {
	r.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("(-want +got):\n%s", diff)
	}
}

// describe gives each change as its paths, and whether there is a file in each parent and afterwards.
func describe(changes []Change) (text string) {
	for _, c := range changes {
		text += fmt.Sprintf(" %q>%q:", c.OldPath(), c.Path)
		for _, id := range append(c.Olds(), c.New) {
			text += map[bool]string{true: "-", false: "f"}[id == ""]
		}
	}
	return text
}

// merging leaves a merge under way, whose conflict in a has been resolved.
const merging = `seq 20 >a; seq 30 50 >b; commit root
	git checkout -qb side; echo side >>a; echo side >c; commit theirs
	git checkout -q main; echo main >>a; mv b "$(printf ':new\nb')"; commit ours
	git merge -q side >/dev/null || true; echo both >a; git add a
	`

func TestLogSaysWhatEachCommitChanged(t *testing.T) {
	r := newRepository(t, merging+"commit merge; rm c; commit last")
	commits, err := r.Log(t.Context(), Range{End: r.id("HEAD")}.Commits())
	r.must(err)
	var got []string
	for _, c := range commits {
		got = append(got, fmt.Sprint(c.Subject(), " ", c.IsMerge(), describe(c.Changes)))
	}
	slices.Sort(got) // they may all be of one second
	r.want(got, `last false "c">"c":f-`, `merge true "a">"a":fff`, `ours false "b">":new\nb":ff "a">"a":ff`,
		`root false "a">"a":-f "b">"b":-f`, `theirs false "a">"a":ff "c">"c":-f`)
}

func TestStagedIsWhatTheNextCommitWouldChange(t *testing.T) {
	for script, want := range map[string]string{
		merging: ` "a">"a":fff`,
		"echo a >a; echo b >b; git add a; git add -N b": ` "a">"a":-f`,
	} {
		r := newRepository(t, script)
		changes, err := r.Staged(t.Context(), "", Parents(filepath.Join(r.dir, ".git"))...)
		r.must(err)
		r.want([]string{describe(changes)}, want)
	}
}

func TestRanges(t *testing.T) {
	r := newRepository(t, "for n in one two three; do echo $n >a; commit $n; done; git tag -am note annotated two")
	one, two, three := r.id("one"), r.id("two"), r.id("three")
	for text, want := range map[string][]object.ID{"": {three, two, one}, "one..": {three, two}, "one..annotated": {two}, "..one": nil} {
		span, err := r.ResolveRange(t.Context(), text)
		r.must(err)
		if got, err := r.List(t.Context(), span.Commits()); !slices.Equal(got, want) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"absent", "absent..two", "one...two", "^one", "--all", "HEAD:a"} {
		if span, err := r.ResolveRange(t.Context(), text); !errors.Is(err, ErrRevision) {
			t.Errorf("%q: %v, %v", text, span, err)
		}
	}
	if got, err := r.List(t.Context(), Only(two, object.ID(strings.Repeat("1", 40)))); !slices.Equal(got, []object.ID{two}) {
		t.Errorf("with a commit that it lacks: %v, %v", got, err)
	}
	if tags, err := r.Tags(t.Context()); len(tags) != 4 || tags["annotated"] != two || tags["one"] != one {
		t.Errorf("tags %v, %v", tags, err)
	}
}

func TestBlameFollowsRenamesAndIgnoresWhiteSpace(t *testing.T) {
	r := newRepository(t, `printf 'first line\nsecond line\n' >'名 "a"'; commit one; mv 名* b; commit two
		printf 'new\n\tfirst line\nsecond line\n' >b; commit three; echo mine >>b`)
	origins, err := r.Blame(t.Context(), "", "b")
	r.must(err)
	want := []Origin{
		{1, "new", r.id("three"), "b", 1}, {2, "\tfirst line", r.id("one"), `名 "a"`, 1},
		{3, "second line", r.id("one"), `名 "a"`, 2}, {4, "mine", "", "b", 4},
	}
	if diff := cmp.Diff(want, origins); diff != "" {
		t.Error(diff)
	}
}

func TestEditsNumberTheLinesThatChanged(t *testing.T) {
	r := newRepository(t, `seq 5 >a; echo x >spaced; commit one
		printf '1\n@@ -9 +9 @@\nindex a..b\n3\n4\n' >a; echo '  x' >spaced; seq 7 8 >new; commit two`)
	edits, err := r.Edits(t.Context(), r.id("one"), r.id("two"))
	r.must(err)
	var got []string
	for _, e := range edits {
		got = append(got, fmt.Sprint(e.Path, e.Removed, e.Added))
	}
	r.want(got, "a[2 5] [2 3]", "new[] [1 2]", "spaced[] []")
}

func TestMessages(t *testing.T) {
	r := newRepository(t, "")
	got, err := r.WithTrailers(t.Context(), "Subject\n\n---\nBody\n\nKey: one", []string{"Key: one", "Key: two"})
	r.must(err)
	r.want([]string{got}, "Subject\n\n---\nBody\n\nKey: one\nKey: two\n")
	for message, want := range map[string]bool{
		"\n# a comment\n": true, "Subject\n# a comment\n": false,
		"# ------------------------ >8 ------------------------\ndiff --git a b\n": true,
	} {
		if blank, err := r.Blank(t.Context(), message); blank != want || err != nil {
			t.Errorf("%q: %t, %v", message, blank, err)
		}
	}
}

func TestACallersMessagesAndPathsAreNoOptions(t *testing.T) {
	for args, want := range map[string]bool{
		"--amend": true, "-a --amen": true, "-vC HEAD": true,
		"-m --amend": false, "-am --amend": false, "--message --amend": false, "-- --amend": false, "--Cleanup": false,
	} {
		if got := (Caller{options: options(strings.Fields(args))}).Given("--am", "C"); got != want {
			t.Errorf("%s: %t", args, got)
		}
	}
}

func TestWhenACommitMayRepeatEarlierContent(t *testing.T) {
	const start = "echo 1 >a; commit one; echo 2 >a; commit two; "
	for script, want := range map[string]bool{"echo 3 >a": false, "git reset -q --soft one": true, "git revert -n two": true, "git reset -q one; commit again": false} {
		if got := MayRecommit(filepath.Join(newRepository(t, start+script).dir, ".git")); got != want {
			t.Errorf("%s: %t", script, got)
		}
	}
}
