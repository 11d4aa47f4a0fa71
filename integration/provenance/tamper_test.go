package provenance_test

import (
	"strings"
	"testing"

	"git-dst/flows/provenance/receipt"
)

func TestTamperingIsCaught(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("a.go", strings.Join(function("old"), ""))
	r.Sh(`git add .; git commit -qm base; echo other >other; git add .; git commit -qm unrelated`)
	r.insert("a.go", 8, function("added"), "--commit")
	head, notes, line := r.Sh(`git rev-parse HEAD`), r.Sh(`git rev-parse refs/notes/dst`), r.Sh(`git notes --ref=dst show`)

	// resealed is what a careful forger makes: a changed receipt whose ID is right.
	resealed := func(change func(*receipt.Receipt)) string {
		record, err := receipt.Parse(line)
		if err == nil {
			change(record.Receipt)
			record, err = record.Receipt.Seal("")
		}
		r.Must(err)
		return record.Line
	}
	const note, dropTrailer = `git notes --ref=dst add -f -m "$LINE"`, `git commit -q --amend -m plain;`
	for _, c := range []struct{ name, line, script, want string }{
		{"note removed", "", `git notes --ref=dst remove`, "missing-receipt"},
		{"all notes removed", "", `git update-ref -d refs/notes/dst`, "missing-receipt"},
		{"trailer made up", "", `git commit -q --allow-empty -m x -m 'Dst-Task: 12345678/main'`, "missing-receipt"},
		{"model changed", strings.Replace(line, "deepseek-flash", "better", 1), note, "altered-receipt"},
		{"line cut short", line[:len(line)/2], note, "altered-receipt"},
		{"later format", strings.Replace(line, `"dst":1`, `"dst":2`, 1), note, "unknown-format"},
		{"model changed and resealed", resealed(func(r *receipt.Receipt) { r.Model = "better" }), note, "altered-receipt"},
		{"fingerprint changed", resealed(func(r *receipt.Receipt) { r.Files[0].Hunks[0].Prints[4][0]++ }), dropTrailer + note, "forged-receipt"},
		{"old lines claimed", resealed(func(r *receipt.Receipt) {
			h := &r.Files[0].Hunks[0]
			h.Marks = "W" + h.Marks[1:]
		}), dropTrailer + note, "which was there before"},
		{"lines past the end claimed", resealed(func(r *receipt.Receipt) { r.Files[0].Hunks[0].At += 100 }), dropTrailer + note, "forged-receipt"},
		{"note copied to another commit", line, note + " HEAD^", "forged-receipt"},
		{"note and trailer copied", line, `echo more >>other; git commit -qa -C HEAD;` + note, "forged-receipt"},
		{"commit replaced", "", `git notes --ref=dst remove; git replace HEAD HEAD^`, "missing-receipt"},
	} {
		r.with("LINE=" + c.line).Sh(c.script)
		if out := r.Exits(65, `git dst verify`); !strings.Contains(out, c.want) {
			t.Errorf("%s: no %q in:\n%s", c.name, c.want, out)
		}
		r.Sh(`git replace -l | xargs -r git replace -d; git reset -q --hard ` + head + `; git update-ref refs/notes/dst ` + notes)
	}
	r.Contains(r.Sh(`sed -i 's/finish("added")/nil/' a.go; git commit -qa --amend --no-edit; git dst verify`), "modified, 7 of 8 lines")
}

// A squash must not leave receipts on earlier commits, even on one with the very same lines.
func TestEarlierCommitsGetNoCredit(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("a.go", strings.Join(r.next(function("same")), ""))
	r.with("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z").Sh(`git add .; git commit -qm earlier; git tag earlier; git rm -q a.go; git commit -qm gone`)
	r.insert("a.go", 0, function("same"))
	r.Sh(`git add .; git commit -qm squashed; git dst verify --repair`)
	if got, want := r.Sh(`git notes --ref=dst list | cut -d' ' -f2`), r.Sh(`git rev-parse HEAD`); got != want {
		t.Errorf("noted %s, want only %s", got, want)
	}
	if out := r.Sh(`git dst blame earlier a.go`); strings.Contains(out, "deepseek") {
		t.Error(out)
	}
}
