package attempt

import (
	"context"
	"slices"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/toolchain"
)

// start is what an attempt's worker starts from.
type start struct {
	baseline  task.Baseline
	tree      object.ID            // the baseline's, with the files of any earlier attempt
	known     view.Known           // what the worker may see of those whose names are withheld
	conflicts map[string]object.ID // between the two, each with the content that the worker gets
	leftovers leftovers
}

// startingPoint composes the baseline, and puts the last result on it, if there is one.
// With an error it returns what it has so far.
func (a *attempt) startingPoint(ctx context.Context) (start, error) {
	b, err := baseline.For(ctx, a.repo, a.head, a.settings, a.task, a.deliverable)
	from, last := start{baseline: b, tree: b.Tree, known: b.Known}, a.deliverable.Result()
	if err != nil || last == nil {
		return from, err
	}
	if from.known, err = baseline.Knowing(a.repo, a.settings, b.Known, baseline.WritesOf(a.deliverable, last)); err != nil {
		return from, err
	}
	if from.tree, from.conflicts, err = a.mergeLast(ctx, last, b.Tree); err != nil {
		return from, err
	}
	ignored, dropped, err := a.dropWithheld(last)
	if err != nil {
		return from, err
	}
	carried, err := a.carryIgnored(ignored, from.tree, from.known)
	from.tree, from.known, from.leftovers = carried.tree, carried.known, leftovers{ignored: carried.ignored, dropped: dropped}
	return from, err
}

// openEnvironment opens the environment that a role needs on a tree, for the attempt's files after so many moves.
func (a *attempt) openEnvironment(ctx context.Context, role *roleRun, tree object.ID, known view.Known, moves int) (*environment.Environment, error) {
	req := environment.Request{
		Tree: tree, Known: known, Commands: slices.Clone(a.deliverable.Plan.Checks),
		ReadOnly: role.job.ReadOnly, Worker: &role.program, Dir: a.workspaceDir(moves),
	}
	for _, dependency := range a.deliverable.Plan.Dependencies {
		if dependency.Kind == toolchain.KindCommand {
			req.Commands = append(req.Commands, dependency.Value)
		}
	}
	return environment.Open(ctx, a.repo, a.settings, req)
}

// warnOfLayout tells the user of LFS files without content and, once for all attempts, of withhold rules that match nothing.
func (g *Group) warnOfLayout(ctx context.Context, a *attempt, layout environment.Layout) {
	if !g.rulesSeen.Swap(true) {
		for _, notice := range a.repo.UnmatchedNotices(ctx, a.settings.ProjectRules(), layout.Withheld) {
			g.supervisor.Notify(notice.Text, notice.Actions...)
		}
	}
	if len(layout.Pointers) > 0 {
		g.supervisor.Notify(a.ref()+" sees only LFS pointers for "+fault.Some(layout.Pointers), next.Do("run 'git lfs pull' to fetch their content"))
	}
}
