// Package review owns what happens to a result once it exists: reading it,
// checking it again, and accepting or rejecting it.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/baseline"
	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/rig"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
	"git-dst/isolate/worker/tool"
)

// Options are the choices of whoever accepts. Each override that is used is recorded.
type Options struct {
	Commit  bool   // one commit for each result
	Message string // in place of the deliverable's title

	Conflicts  bool     // write conflict markers
	Failed     bool     // take failed checks, and results that are unfinished or stale
	OutOfScope bool     // take writes outside the scope
	Allow      []string // files to take, be they guarded or outside the scope

	By     string            // the agent's session; empty for a person
	Notify func(text string) // optional; told of slow steps
}

// Acceptance is what Accept did.
type Acceptance struct {
	Task      *task.Task `json:"-"`
	Landed    []Landed   `json:"accepted"`
	Skipped   []string   `json:"skipped,omitempty"`   // deliverables that are open and were not ready
	Conflicts []string   `json:"conflicts,omitempty"` // files that now have markers, or if binary were left alone
	Spared    []string   `json:"spared,omitempty"`    // files that someone changed in the meantime
}

// Landed is one accepted result.
type Landed struct {
	Task    task.ID      `json:"task"`
	Name    string       `json:"name"`
	Attempt int          `json:"attempt"`
	Base    object.ID    `json:"base"`   // its baseline's tree
	Result  object.ID    `json:"result"` // its tree, as the project's Git converted it
	Head    object.ID    `json:"head"`   // HEAD's tree beforehand
	Files   []string     `json:"files"`
	Checks  *task.Checks `json:"checks,omitempty"` // on the tree that was landed, if they ran on it
	Verdict task.Verdict `json:"verdict"`
	Commit  object.ID    `json:"commit,omitempty"` // in the project, if one was made
}

// Ref is TASK/NAME.
func (l Landed) Ref() string { return string(l.Task) + "/" + l.Name }

// item is a result on its way in.
type item struct {
	Landed
	work     *task.Deliverable
	result   *task.Attempt
	toCommit object.ID // the tree to commit for it; none if it adds nothing to HEAD
}

func (it *item) override(what string) {
	if !slices.Contains(it.Verdict.Overrides, what) {
		it.Verdict.Overrides = append(it.Verdict.Overrides, what)
	}
}

// accepter is one call of Accept.
type accepter struct {
	Options
	desk     *desk.Desk
	task     *task.Task
	head     project.Head
	settings *settings.Settings
	items    []*item // in dependency order
	done     Acceptance
}

// Accept merges the selected results into the work tree as one step, keeping
// the user's own work. If it refuses, nothing has changed.
func Accept(ctx context.Context, d *desk.Desk, sel task.Selection, o Options) (*Acceptance, error) {
	if err := cmp.Or(d.CheckOwns(sel.Task), d.CheckIdle()); err != nil {
		return nil, err
	}
	unlock, err := d.Site().Lock(true)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := finishInterrupted(ctx, d); err != nil {
		return nil, err
	}
	a := &accepter{Options: o, desk: d}
	if a.task, err = task.Current(d.Ledger, sel.Task.ID); err != nil {
		return nil, err
	}
	if a.head, a.settings, err = d.Now(ctx, a.task.Grants.Flags); err != nil {
		return nil, err
	}
	if err := a.choose(sel); err != nil {
		return nil, err
	}
	today, combined, err := a.combine(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.planCommits(ctx); err != nil {
		return nil, err
	}
	// Planned once before the checks, to refuse early, and again after, as they may take long.
	plan, err := a.planLanding(ctx, today.Tree, combined)
	if err != nil {
		return nil, err
	}
	if ran, err := a.check(ctx, today, combined); err != nil {
		return nil, err
	} else if ran {
		if plan, err = a.planLanding(ctx, today.Tree, combined); err != nil {
			return nil, err
		}
	}
	return &a.done, a.land(ctx, plan)
}

// combine merges the results onto today's baseline.
func (a *accepter) combine(ctx context.Context) (today task.Baseline, combined object.ID, err error) {
	var works []*task.Deliverable
	for _, it := range a.items {
		works = append(works, it.work)
	}
	if today, err = baseline.Today(ctx, a.desk, a.head, a.settings, a.task, works...); err != nil {
		return today, "", err
	}
	if err := a.vet(ctx); err != nil {
		return today, "", err
	}
	combined = today.Tree
	for _, it := range a.items {
		if it.Result, err = a.desk.Site().Normalize(ctx, it.Base, it.result.Tree); err != nil {
			return today, "", err
		}
		if it.work.State == task.Accepted {
			continue // in the work tree already, and here to be committed
		}
		var conflicts []string
		if combined, conflicts, err = a.desk.Clone.Merge(ctx, it.Base, combined, it.Result); err != nil {
			return today, "", err
		}
		if err := a.conflict([]*item{it}, "newer changes to", conflicts); err != nil {
			return today, "", err
		}
	}
	return today, combined, nil
}

// conflict refuses on conflicts, unless markers were asked for and can show them.
func (a *accepter) conflict(items []*item, with string, files []string) error {
	if len(files) == 0 {
		return nil
	}
	items = touching(items, files)
	ref := items[0].Ref()
	if !a.Conflicts || slices.ContainsFunc(files, clone.MovedAside) {
		next := fmt.Sprintf("Run 'git dst accept --conflicts %s' to get conflict markers, or 'git dst rework %[1]s' to have it redone on HEAD", ref)
		if slices.ContainsFunc(files, clone.MovedAside) {
			next = fmt.Sprintf("Run 'git dst rework %s' to have it redone on HEAD", ref)
		}
		return fault.Conflict.Errorf("%s conflicts with %s %s; nothing was changed.\n%s", ref, with, fault.Some(files), next)
	}
	for _, it := range items {
		it.override("conflicts")
	}
	a.done.Conflicts = slices.Compact(slices.Sorted(slices.Values(append(a.done.Conflicts, files...))))
	return nil
}

// touching returns the items that change any of files, or all if none does by that name.
func touching(items []*item, files []string) []*item {
	some := slices.DeleteFunc(slices.Clone(items), func(it *item) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return slices.Contains(it.Files, file) })
	})
	if len(some) == 0 {
		return items
	}
	return some
}

// check runs the checks on combined, unless that is the tree they ran on. It reports whether it ran any.
func (a *accepter) check(ctx context.Context, today task.Baseline, combined object.ID) (bool, error) {
	req := rig.Request{Tree: combined, Known: today.Known}
	var unsure []*item
	for _, it := range a.items {
		req.Known = append(req.Known, it.Files...)
		checked := it.result.Checks != nil && it.result.Checks.Tree == it.result.Tree
		if checked && (combined == it.Result || len(it.Files) == 0) || it.work.State == task.Accepted {
			it.Checks = it.result.Checks
			continue
		}
		unsure = append(unsure, it)
		for _, command := range it.work.Plan.Checks {
			if !slices.Contains(req.Commands, command) {
				req.Commands = append(req.Commands, command)
			}
		}
	}
	if len(req.Commands) == 0 || len(a.done.Conflicts) > 0 { // markers pass no check
		return false, nil
	}
	if a.Notify != nil {
		a.Notify("The merged tree is not the one that was checked, so the checks run again.")
	}
	checks, output, err := rig.Check(ctx, a.desk, a.settings, req)
	if err != nil {
		return true, err
	}
	if checks.Outcome() == task.ChecksFailed && !a.Failed {
		const shownBytes = 4 << 10
		return true, fault.Unverified.Errorf("the checks fail on the merged tree: %s; nothing was changed.\n%s\nRun 'git dst rework ID \"FEEDBACK\"' to have a result redone on HEAD, or accept with --allow-failed",
			checks.Explain(), strings.TrimSpace(tool.Clip(string(output), shownBytes)))
	}
	for _, it := range unsure {
		it.Checks = &task.Checks{Tree: combined, Withheld: checks.Withheld, Runs: slices.DeleteFunc(slices.Clone(checks.Runs), func(r task.CheckRun) bool {
			return !slices.Contains(it.work.Plan.Checks, r.Command)
		})}
		if checks.Outcome() == task.ChecksFailed {
			it.override("failed-checks")
		}
	}
	return true, nil
}
