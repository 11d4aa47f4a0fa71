// Package baseline composes the tree that an attempt starts from: HEAD, results that
// are accepted but not committed, the user's included files, and needed results.
package baseline

import (
	"context"
	"fmt"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
	"git-dst/gitstate/view"
)

// Today returns what deliverables of t would start from now, without the
// results that they need. It has no commit.
func Today(ctx context.Context, r *repo.Repo, head project.Head, s *settings.Settings, t *task.Task, of ...*task.Deliverable) (task.Baseline, error) {
	b := task.Baseline{Source: head.Commit, Tree: head.Tree}
	if err := r.Clone.Import(ctx, r.Site().Source(), head.Tree); err != nil {
		return b, err
	}
	if err := addPending(ctx, r, head, &b); err != nil {
		return b, fmt.Errorf("add the accepted results to the baseline: %w", err)
	}
	files, err := included(ctx, r, s, t, of, b.Tree)
	if err != nil || len(files) == 0 {
		return b, err
	}
	before := b.Tree
	if b.Tree, err = r.Site().Snapshot(ctx, before, files); err != nil {
		return b, err
	}
	b.Prepared, err = r.Clone.Changed(before, b.Tree)
	b.Known = view.Known{}
	tree := object.NewFinder(r.Clone.Objects, b.Tree)
	for _, file := range t.GrantsFor(of...).Include {
		if e, _ := tree.Find(file); e.Leaf().Exists() && s.Withheld(file) != "" { // the tree has just been read
			b.Known[file] = e.ID
		}
	}
	return b, err
}

// For returns the baseline of a new attempt at d.
func For(ctx context.Context, r *repo.Repo, head project.Head, s *settings.Settings, t *task.Task, d *task.Deliverable) (task.Baseline, error) {
	b, err := Today(ctx, r, head, s, t, d)
	if err != nil {
		return b, err
	}
	if err := checkIncluded(r, head.Tree, b.Tree, t.GrantsFor(d).Include); err != nil {
		return b, err
	}
	b.Needs = map[string]int{}
	for _, need := range t.Inputs(d) {
		result := need.Result()
		if b.Needs[need.Name] = result.N; need.State == task.Accepted {
			continue // it is in HEAD or pending
		}
		var conflicts []string
		if b.Tree, conflicts, err = r.Clone.Merge(ctx, result.Baseline.Tree, b.Tree, result.Tree); err != nil {
			return b, err
		}
		if len(conflicts) > 0 {
			return b, fault.Conflict.Errorf("%s, which it needs, conflicts with HEAD or another need in %s", need.Name, fault.Some(conflicts)).
				Next(next.Rework.On(t.Ref(need)).Saying("to have that redone on HEAD"))
		}
		if b.Known, err = Knowing(r, s, b.Known, WritesOf(need, result)); err != nil {
			return b, err
		}
	}
	b.Known, b.Withhold = s.Secret(b.Known), s.Withhold
	b.Commit, err = object.WriteCommit(r.Clone.Objects, object.Commit{Tree: b.Tree, Message: describe(b)})
	return b, err
}

func describe(b task.Baseline) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Baseline\n\nSource: %s", b.Source)
	for _, ref := range b.Pending {
		fmt.Fprintf(&text, "\nAccepted: %s", ref)
	}
	for _, file := range b.Prepared {
		fmt.Fprintf(&text, "\nPrepared: %q", file)
	}
	return text.String()
}

// Written lists the files that an attempt's result changes.
func Written(r *repo.Repo, a *task.Attempt) ([]string, error) {
	return r.Clone.Changed(a.Baseline.Tree, a.Tree)
}
