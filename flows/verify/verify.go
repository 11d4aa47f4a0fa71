// Package verify holds a range of commits against their receipts and a policy.
// It needs a clone and its notes, and trusts nothing in the range.
package verify

import (
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/provenance"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
	"git-dst/gitstate/object"
)

// Options adjust a verification.
type Options struct {
	PolicyFile string // instead of the policy at the range's start
	Flags      Policy // added to the policy
	NotesFrom  string // a fork, whose receipts count for this run alone
	Offline    bool   // take the absence of notes at face value
}

// Folded maps a commit to those that were squashed into it.
type Folded map[object.ID][]history.Commit

// Verify verifies a range as the user typed it.
func Verify(ctx context.Context, dir, revisions string, opts Options) (*Report, error) {
	b, err := Open(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	r, err := b.Range(ctx, revisions)
	if err != nil {
		return nil, err
	}
	commits, err := b.Log(ctx, r.Commits())
	if err != nil {
		return nil, err
	}
	return Commits(b, r, commits, nil, opts)
}

// Open returns a repository's book, if it has all that verifying needs.
func Open(ctx context.Context, dir string, opts Options) (*provenance.Book, error) {
	b, err := provenance.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	if shallow, err := b.Shallow(ctx); err != nil {
		return nil, err
	} else if shallow {
		return nil, fault.Setup.Errorf("this clone is shallow, so its commits cannot be verified.\nRun 'git fetch --unshallow --tags', or check out with fetch-depth: 0")
	}
	if !b.HasNotes() && !opts.Offline {
		err = checkNoneExist(ctx, b)
	}
	if err == nil && opts.NotesFrom != "" {
		_, err = b.Borrow(ctx, opts.NotesFrom)
	}
	return b, err
}

// checkNoneExist tells a project without receipts from a clone without its notes, which Git does not copy.
func checkNoneExist(ctx context.Context, b *provenance.Book) error {
	remote, err := notes.FindRemote(ctx, b.Git, "")
	if err != nil || !remote.Exists() {
		return err
	}
	switch offer, err := remote.Ask(ctx); {
	case err != nil:
		return fault.Setup.Errorf("this clone has no receipts, and %s cannot say whether there are any: %w\n"+
			"Run 'git dst fetch' when it can be reached, or add --offline if the project has none", remote, err)
	case offer.Notes != "":
		return fault.Setup.Errorf("%s has receipts that this clone has not fetched.\nRun 'git dst fetch'", remote)
	}
	return nil
}

// Commits verifies the commits of a range.
func Commits(b *provenance.Book, r history.Range, commits []history.Commit, folded Folded, opts Options) (*Report, error) {
	policy, err := loadPolicy(b, r.Start, opts)
	if err != nil {
		return nil, err
	}
	hints := provenance.Hints{}
	for id, parts := range folded {
		for _, part := range parts {
			hints[id] = append(hints[id], b.Pointed(part.ID, part.Message)...)
		}
	}
	traced, err := b.Trace(commits, hints)
	if err != nil {
		return nil, err
	}
	report := &Report{Range: r, Policy: policy, Total: len(commits), Commits: []Commit{}}
	for _, t := range traced {
		j := judge{book: b, policy: policy, traced: t, subject: b.Subject(t.Commit), Commit: Commit{ID: t.ID, Subject: t.Subject()}}
		j.pointers(t.Commit)
		for _, part := range folded[t.ID] {
			j.pointers(part)
		}
		j.receipts()
		j.waivers()
		if err := j.subject.Err(); err != nil {
			return nil, err
		}
		if len(j.Receipts)+len(j.Findings) > 0 {
			report.Commits = append(report.Commits, j.Commit)
		}
	}
	report.OK = !slices.ContainsFunc(report.Commits, Commit.Failed)
	return report, nil
}
