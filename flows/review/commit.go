package review

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// withoutCommit is the action that accepts the same results, and commits nothing.
func (a *accepter) withoutCommit() next.Action {
	o := a.Options
	o.Commit, o.Message = false, ""
	var refs []string
	for _, in := range a.incoming {
		refs = append(refs, in.Ref())
	}
	return o.retry(a.repo, Options{}, refs...).Saying("to accept without a commit")
}

// planCommits works out each commit's tree: HEAD plus the results, and none of the user's edits.
func (a *accepter) planCommits(ctx context.Context) error {
	if !a.Commit {
		return nil
	}
	if a.Conflicts {
		return fault.BadInput.Errorf("--commit would commit the markers of --conflicts").
			Next(next.Do("use --conflicts alone, resolve them, and run 'git commit'"))
	}
	tree := a.head.Tree
	for _, in := range a.incoming {
		merged, conflicts, err := a.repo.Clone.Merge(ctx, in.Base, tree, in.Result)
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			if conflicts, err = a.namesBefore(ctx, in, conflicts); err != nil {
				return err
			}
			return fault.Conflict.Errorf("%s builds on uncommitted changes to %s, so it cannot be committed alone; nothing was changed", in.Ref(), fault.Some(conflicts)).
				Next(next.Do("commit those first"), a.withoutCommit())
		}
		if merged != tree {
			in.toCommit, tree = merged, merged
		}
	}
	conflicts, err := a.repo.Site().IndexConflicts(ctx, a.head.Tree, tree)
	if err == nil && len(conflicts) > 0 {
		return fault.Conflict.Errorf("%s conflicts with your staged edits to %s; nothing was changed", touching(a.incoming, conflicts)[0].Ref(), fault.Some(conflicts)).
			Next(next.Do("commit or unstage them"), a.withoutCommit())
	}
	return err
}

// namesBefore returns files by the names that they had before a result moved any, which are those that the user has.
func (a *accepter) namesBefore(ctx context.Context, in *incoming, files []string) ([]string, error) {
	moves, err := a.repo.Clone.Renames(ctx, in.Base, in.Result)
	for before, after := range moves {
		if i := slices.Index(files, after); i >= 0 {
			files[i] = before
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), err
}

func (a *accepter) commitAll(ctx context.Context) error {
	planned := a.head.Tree
	for i, in := range a.incoming {
		if in.toCommit == "" {
			continue
		}
		if err := a.commit(ctx, in, planned); err != nil {
			return fault.Unverified.Errorf("%s is accepted into the work tree, but not committed: %w%s", in.Ref(), err, keptSentence(a.done.Kept)).
				Next(next.Do("remove the cause"), a.retry(Options{}, refsOf(a.done.Landed[i:])...).Saying("again").Then(),
					next.Do("if that takes edits of your own, commit with 'git commit'"))
		}
		head, err := a.repo.Project.Head(ctx)
		if err != nil {
			return err
		}
		planned, a.done.Landed[i].Commit, a.done.Branch = in.toCommit, head.Commit, a.repo.Project.Branch(ctx)
		err = a.repo.Ledger.Update(func(tx *ledger.Tx) error {
			tx.Say("%s: committed as %s", in.Ref(), head.Commit)
			return baseline.ChangePending(tx, a.repo.Project.Worktree(), []string{in.Ref()})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// commit commits a result, which was planned on the tree planned, on HEAD as it is:
// a hook may have reformatted the commit before, or the user have made one.
func (a *accepter) commit(ctx context.Context, in *incoming, planned object.ID) error {
	head, err := a.repo.Project.Head(ctx)
	if err != nil {
		return err
	}
	if err := a.repo.Clone.Import(ctx, a.repo.Site().Source(), head.Tree); err != nil {
		return err
	}
	tree, conflicts, err := a.repo.Clone.Merge(ctx, planned, head.Tree, in.toCommit)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		return fault.Conflict.Errorf("the commit before changed %s", fault.Some(conflicts))
	}
	return a.commitWithReceipt(ctx, in, head.Tree, tree)
}

// message is the user's, or else made from the brief. It has none of the worker's words.
func (a *accepter) message(in *incoming) string {
	if a.Message != "" {
		return a.Message
	}
	const longestSubject = 72
	title := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, in.deliverable.Plan.Title())
	runes := []rune(title)
	if len(runes) <= longestSubject {
		return title
	}
	subject := string(runes[:longestSubject-1])
	if i := strings.LastIndexByte(subject, ' '); i > 0 {
		subject = subject[:i]
	}
	return subject + "…\n\n" + title
}
