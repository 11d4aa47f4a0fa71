// Package verify holds a range of commits against their receipts and a policy.
// It needs a clone and its notes, and trusts nothing in the range.
package verify

import (
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Options adjust a verification.
type Options struct {
	PolicyFile string // instead of the policy at the range's start
	Flags      Flags  // laid over the policy
	NotesFrom  string // a fork, whose receipts count for this run alone
	Offline    bool   // do not ask the remote whether it has more notes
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
	r, commits, err := b.Range(ctx, revisions)
	if err != nil {
		return nil, err
	}
	return Commits(ctx, b, r, commits, nil, opts)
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
		return nil, fault.Setup.Errorf("this clone is shallow, so its commits cannot be verified").
			Next(next.Do("run 'git fetch --unshallow --tags', or check out with fetch-depth: 0"))
	}
	if !b.HasNotes() && !opts.Offline {
		_, err = checkFetched(ctx, b)
	}
	if err == nil && opts.NotesFrom != "" {
		_, err = b.Borrow(ctx, opts.NotesFrom)
	}
	return b, err
}

// Commits verifies the commits of a range.
func Commits(ctx context.Context, b *provenance.Book, r history.Range, commits []history.Commit, folded Folded, opts Options) (*Report, error) {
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
	traced, err := b.Trace(ctx, commits, hints)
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
	// A finding stands whatever else there is to fetch; a pass does not.
	if report.OK && b.HasNotes() && !opts.Offline {
		if report.Unreached, err = checkFetched(ctx, b); err != nil {
			return nil, err
		}
	}
	return report, nil
}
