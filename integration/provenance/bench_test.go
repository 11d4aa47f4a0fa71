package provenance_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/git"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/object"
	"git-dst/gitstate/sshsig"
	"git-dst/integration/harness"
)

// race holds the times of something of ours and of the Git command that it is measured against, taken in turns.
type race struct{ ours, git []time.Duration }

func (r race) report(b *testing.B, what, against string, goal float64) {
	ours, theirs := harness.Median(r.ours), harness.Median(r.git)
	ratio := float64(ours) / float64(theirs)
	measured := fmt.Sprintf("%.1f ms, %.2f x %s (%.1f ms)", ours.Seconds()*1000, ratio, against, theirs.Seconds()*1000)
	if goal == 0 {
		harness.Row(what, measured, "for comparison")
	} else {
		harness.Goal(b, what, measured, fmt.Sprint(goal, " x"), ratio <= goal)
	}
	b.ReportMetric(float64(ours), "ns/op")
}

// BenchmarkCommit commits one file, with our hooks and with none, to Go's source tree and to ten files.
func BenchmarkCommit(b *testing.B) {
	large, small := newRepo(b), newRepo(b)
	large.Large()
	commitIn(b, large, "large")
	small.Sh(`mkdir -p net/http; for name in doc a b c d e f g h i; do echo package http >net/http/$name.go; done; git add .; git commit -qm small`)
	commitIn(b, small, "10 files")
}

// commitIn first gives the project history: a result that was committed, and one that was rejected.
func commitIn(b *testing.B, r repo, size string) {
	r.Sh(`git dst hooks install --git; git dst run -w --scope no "$(printf 'Write\n$ echo no >no')"; git dst reject`)
	r.insert("net/http/first.go", 0, function("first"), "--commit")
	// Four scripts that do nothing show what Git and the shell cost by themselves.
	r.Sh(`mkdir ../empty; cd ../empty; echo '#!/bin/sh' | tee pre-commit prepare-commit-msg commit-msg post-commit; chmod +x *`)
	round := 0
	edit := func() {
		round++
		r.Sh(fmt.Sprintf(`echo // %d >>net/http/doc.go; git add net/http/doc.go`, round))
	}
	for _, c := range []struct {
		name    string
		goal    float64
		prepare func()
		notes   int
		hooks   string
	}{
		{"empty hooks", 0, edit, 0, "../empty"},
		{"idle", 2.5, edit, 0, ".git/hooks"},
		{"with a receipt", 6, func() {
			r.insert("net/http/first.go", 0, function(fmt.Sprint("name", round)))
			r.Sh(`git add net/http/first.go`)
		}, 1, ".git/hooks"},
	} {
		var times race
		for range 21 {
			edit()
			times.git = append(times.git, r.Time("git", "-c", "core.hooksPath=/dev/null", "commit", "-qm", "plain"))
			c.prepare()
			times.ours = append(times.ours, r.Time("git", "-c", "core.hooksPath="+c.hooks, "commit", "-qm", "hooked"))
			if log := r.Sh(`git log -1 --notes=dst`); strings.Count(log, `"dst":1`) != c.notes {
				b.Fatal(log)
			}
		}
		times.report(b, "commit, "+size+", "+c.name, "a plain commit", c.goal)
	}
}

// BenchmarkVerify verifies 10,000 commits to 500 files. One in ten has a signed
// receipt, and of those one in five was edited before it was committed.
func BenchmarkVerify(b *testing.B) {
	const commits, files = 10_000, 500
	r := newRepo(b)
	r.Sh(`ssh-keygen -qt ed25519 -N '' -f ../key; echo "me $(cat ../key.pub)" >../signers; git config gpg.format ssh; git config user.signingKey ../key`)
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	gitDir := filepath.Join(r.Dir, ".git")
	h := &history.History{Git: git.Private(gitDir), Objects: object.Open(gitDir, object.SHA1)}
	defer h.Close()
	signer, err := sshsig.Configured(b.Context(), h.Git, r.Dir)
	must(err)
	tree := func(path string, lines []string) object.ID {
		blob, err := h.Objects.Write(object.BlobKind, []byte(strings.Join(lines, "")))
		must(err)
		id, err := object.Edit(h.Objects, "", object.Edits{path: {Mode: object.Regular, ID: blob}})
		must(err)
		return id
	}
	random, start := rand.New(rand.NewPCG(1, 0)), time.Now().Add(-commits*time.Minute)
	var stream strings.Builder
	content, lines := map[string][]string{}, map[int]string{}
	for n := range commits {
		i, made := random.IntN(files), start.Add(time.Duration(n)*time.Minute)
		path, message := fmt.Sprintf("dir%d/file%d.go", i%25, i), fmt.Sprint("Commit ", n)
		after := slices.Concat(content[path], function(fmt.Sprint("name", n)))
		if n%10 == 9 {
			described, err := receipt.Describe(b.Context(), h, tree(path, content[path]), tree(path, after))
			must(err)
			if len(content[path]) == 0 {
				described[0].Before = ""
			}
			record, err := receipt.Receipt{Task: fmt.Sprintf("%08x/main", n), Author: receipt.Worker, Time: made, Checks: receipt.Checks{Outcome: receipt.Unchecked}, Files: described}.Seal("")
			must(err)
			record, err = record.Sign(b.Context(), signer)
			must(err)
			if lines[n], message = record.Line, message+"\n\n"+record.Trailer().String(); n%50 == 9 {
				after[len(after)-3] = "\treturn nil\n"
			}
		}
		text := strings.Join(after, "")
		content[path] = after
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter A <a@example.com> %d +0000\ndata %d\n%s\nM 644 inline %s\ndata %d\n%s\n",
			made.Unix(), len(message), message, path, len(text), text)
	}
	_, err = h.Git.Feed(b.Context(), strings.NewReader(stream.String()), "fast-import", "--quiet")
	must(err)
	set, ids := notes.Set{}, strings.Fields(r.Sh(`git rev-list --reverse main`))
	for n, line := range lines {
		set.Add(object.ID(ids[n]), line)
	}
	must(notes.Append(b.Context(), h.Git, set))
	verify := []string{"verify", "--require-signature", "--allowed-signers", "../signers"}
	r.Contains(r.Sh(`git repack -qadf; git prune; git dst `+strings.Join(verify, " ")+` | tail -1`), "10000 checked, 1000 with receipts")

	var times race
	for range 5 {
		times.git = append(times.git, r.Time("git", "log", "--raw"))
		times.ours = append(times.ours, r.Time("dst", verify...))
	}
	times.report(b, "verify, 10,000 commits", "git log --raw", 5)
}
