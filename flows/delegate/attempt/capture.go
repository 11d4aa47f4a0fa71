package attempt

import (
	"context"
	"maps"
	"slices"
	"sync"

	"git-dst/flows/delegate/environment"
	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
)

// maxDroppedListed bounds the ledger's list of dropped files; the log commit has them all.
const maxDroppedListed = 100

// result is what is made of the files that a worker left.
type result struct {
	tree, commit object.ID
	stat         clone.Stat
	outOfScope   int                  // files
	conflicts    map[string]object.ID // those of the start that are not resolved
	placeholders []string             // files with a credential's placeholder that is not theirs
	leftovers    leftovers
}

// leftovers are the files that a worker left and that its result cannot hold.
type leftovers struct {
	ignored task.IgnoredFiles
	dropped []view.Dropped
	salvage object.Edits // the content of dropped files
	kept    string       // the workspace, if only that has some of them
}

// capture commits what changed in env, which has stopped, or is nil if the role had no files.
// With an error it returns what it has so far.
func (a *attempt) capture(ctx context.Context, env *environment.Environment, sofar task.Attempt, earlier leftovers) (c result, err error) {
	base := sofar.Baseline.Tree
	c.conflicts, c.leftovers = sofar.Conflicts, earlier
	written := base
	if env != nil {
		if written, c.leftovers, err = a.snapshot(ctx, env, earlier); err != nil {
			return c, err
		}
	}
	if c.tree, c.placeholders, err = a.unmask(base, written); err != nil {
		return c, err
	}
	changed, err := a.repo.Clone.Changed(base, c.tree)
	if err != nil {
		return c, err
	}
	c.conflicts, c.outOfScope = a.unresolved(sofar.Conflicts, c.tree), len(a.deliverable.Plan.Writable().Outside(changed))
	if c.stat, err = a.repo.Clone.Stat(ctx, base, c.tree); err != nil {
		return c, err
	}
	c.commit, err = task.WriteResult(a.repo.Clone.Objects, a.task, a.deliverable, &sofar, c.tree)
	return c, err
}

// snapshot returns the full tree with what changed in env, and the earlier leftovers with those of env.
func (a *attempt) snapshot(ctx context.Context, env *environment.Environment, earlier leftovers) (object.ID, leftovers, error) {
	writable := a.deliverable.Plan.Writable()
	if len(writable) == 0 {
		return env.Layout().Full, earlier, nil
	}
	named := sync.OnceValue(a.namedInCalls)
	captured, err := env.Snapshot(ctx, environment.Intent{
		Scope: writable, Carried: earlier.ignored.IgnoredTree, Named: func(file string) bool { return named()[file] },
	})
	if err != nil {
		return "", earlier, err
	}
	all := leftovers{dropped: slices.Concat(earlier.dropped, captured.Dropped), salvage: object.Edits{}, kept: earlier.kept}
	maps.Copy(all.salvage, earlier.salvage)
	maps.Copy(all.salvage, captured.Salvage)
	for _, file := range captured.TooLarge {
		all.kept = env.Location()
		all.dropped = append(all.dropped, view.Dropped{Path: file, Reason: "it is ignored, and too large to store; it is kept in " + all.kept})
	}
	all.dropped = all.dropped[:min(len(all.dropped), maxDroppedListed)]
	all.ignored, err = task.KeepIgnored(a.repo.Clone.Objects, captured.Ignored)
	return captured.Tree, all, err
}
