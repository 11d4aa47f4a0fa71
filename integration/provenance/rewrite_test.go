package provenance_test

import (
	"strconv"
	"strings"
	"testing"
)

// TestAttributionSurvives starts each story on a branch with two commits, each of
// one worker's lines, the first with a line edited after it was accepted. Blame must
// then be right about every line, for a stranger who has only what was pushed.
func TestAttributionSurvives(t *testing.T) {
	t.Parallel()
	const (
		human    = `printf 'func byHand() {\n}\n' >>a.go`
		upstream = `git checkout -q main; sed -i '1i func upstream() error {\n\treturn nil\n}\n' a.go; git commit -qam upstream;`
		// A server has neither hooks nor notes, and its user has replaced the message.
		elsewhere = `git push -q origin main topic; git clone -q ../hub ../server; cd ../server; git merge -q --squash origin/topic; git commit -qm squashed;
			git push -q origin main :topic; cd ../repo; git checkout -q main; git pull -q origin main`
	)
	for _, story := range []struct {
		name, script    string
		trailers, noted int // of the last commit
		format          string
	}{
		{"amend", human + `; git commit -qa --amend --no-edit`, 1, 1, "sha1"},
		{"amend -m", human + `; git commit -qa --amend -m reworded`, 1, 1, "sha256"},
		{"rebase onto changed files", upstream + `git checkout -q topic; git rebase -q main`, 1, 1, "sha1"},
		{"fixup", `GIT_SEQUENCE_EDITOR='sed -i 2s/pick/fixup/' git rebase -qi main`, 1, 2, "sha1"},
		{"cherry-pick", upstream + `git cherry-pick topic^ topic`, 1, 1, "sha1"},
		{"merge --squash", upstream + `git merge -q --squash topic; git commit -qm squashed`, 2, 2, "sha1"},
		{"reset --soft", `git reset -q --soft main; git commit -qm squashed`, 2, 2, "sha1"},
		{"squash in another clone", human + `; git commit -qam more;` + upstream + elsewhere, 0, 0, "sha256"},
		{"rename, then squash in another clone", `git mv b.go c.go; echo more >>c.go; git commit -qam rename;` + elsewhere, 0, 0, "sha1"},
		{"rename", `git mv a.go c.go; git commit -qm rename`, 0, 0, "sha1"},
		{"move to another file", `sed -n 17,24p a.go >>b.go; sed -i 17,24d a.go; git commit -qam move`, 0, 0, "sha1"},
		{"copy by hand", `sed -n 17,24p a.go | sed 's/\t$//' >c.go; ` + human + `; git add .; git commit -qm copy`, 0, 0, "sha1"},
		{"revert", `git revert --no-edit HEAD`, 0, 0, "sha1"},
		{"revert twice", `git revert --no-edit HEAD^; git revert --no-edit HEAD`, 1, 1, "sha1"},
	} {
		t.Run(story.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, "--object-format="+story.format)
			r.Write("a.go", strings.Join(functions("first", "second", "third"), ""))
			r.Sh(`git add .; git commit -qm base; git clone -q --bare . ../hub; git remote add origin ../hub; git checkout -qb topic; git dst hooks install --git`)
			r.insert("a.go", 8, functions("added", "addedToo"))
			r.Sh(`sed -i 's/prepare("added").*/edited()/' a.go; git commit -qam one`)
			r.insert("b.go", 0, functions("fresh", "freshToo"))
			r.Sh(`git add .; git commit -qm two`)

			r.Sh(story.script)
			got := r.Sh(`git log -1 --format='%(trailers:key=Dst-Task)' | grep -c . || :; git log -1 --notes=dst | grep -c '^    {"dst":1' || :`)
			if want := strconv.Itoa(story.trailers) + "\n" + strconv.Itoa(story.noted); got != want {
				t.Errorf("trailers and receipts on HEAD: got %q, want %q", got, want)
			}
			r.Sh(`git push -qf origin HEAD:main`)
			r.Sh(`git clone -q ../hub ../reader`)
			reader := r.stranger("reader")
			reader.Sh(`git dst fetch; git dst verify`)
			if s, listing := reader.blame(); s.missed+s.wrong > 0 || s.right < 15 {
				t.Errorf("%+v\n%s", s, listing)
			}
			r.Contains(reader.Sh(`git dst blame --summary`), "31 lines  deepseek-flash  in 2 deliverables")
		})
	}
}
