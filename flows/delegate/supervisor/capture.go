package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/workspace"
)

// maxDroppedListed bounds the ledger's list of dropped files; the log commit has them all.
const maxDroppedListed = 100

// capture turns what changed in w into the attempt's result. If it cannot, the workspace is kept.
func (a *attempt) capture(ctx context.Context, w *workspace.Workspace, shape view.Shape, foreign scope.Scope) {
	events, err := os.ReadFile(filepath.Join(a.dir, transcript.Events))
	if err == nil {
		err = a.logs.Add(a.repo, transcript.Events, events)
	}
	if err := errors.Join(a.commit(ctx, w, shape, foreign), err); err != nil && w == nil {
		a.fail(task.Capture, "", err)
	} else if err != nil {
		if f := a.record.Failure; f != nil { // it may be why there is no result
			err = fmt.Errorf("%s, and %w", f.Problem, err)
		}
		a.record.Failure, a.record.Worked, a.record.Kept = nil, false, w.Root()
		a.fail(task.Capture, "", fault.Worker.Errorf("%w; what the worker wrote is kept in %s", err, w.Root()).Next(next.GC.On(a.ref()).Saying("to remove it")))
	}
}

// snapshot returns the full tree with what changed in w, and records what that cannot hold.
func (a *attempt) snapshot(ctx context.Context, w *workspace.Workspace, shape view.Shape, foreign scope.Scope) (object.ID, error) {
	writable := a.deliverable.Plan.Writable()
	if len(writable) == 0 {
		return shape.Full, nil
	}
	changes, err := w.Changes()
	if err != nil {
		return "", fmt.Errorf("read the workspace: %w", err)
	}
	named := sync.OnceValue(a.namedInCalls)
	writes := view.Writes{
		Root: w.Root(), Excludes: a.repo.Project.Excludes(), Carried: a.record.IgnoredTree,
		Wanted: writable.Names, Places: writable.Roots(), Meant: func(file string) bool { return named()[file] },
	}
	for _, change := range changes {
		switch {
		case foreign.Covers(change.Path):
		case change.Op == workspace.Removed:
			writes.Removed = append(writes.Removed, change.Path)
		case change.Op == workspace.Written:
			writes.Files = append(writes.Files, change.Path)
		}
	}
	captured, err := view.Capture(ctx, a.repo.Clone, shape, writes)
	if err != nil {
		return "", err
	}
	for path, entry := range captured.Salvage {
		a.logs[transcript.DroppedDir+path] = entry
	}
	for _, file := range captured.TooLarge {
		a.record.Kept = w.Root()
		captured.Dropped = append(captured.Dropped, view.Dropped{Path: file, Reason: "it is ignored, and too large to store; it is kept in " + w.Root()})
	}
	a.record.Dropped = append(a.record.Dropped, captured.Dropped[:min(len(captured.Dropped), maxDroppedListed-len(a.record.Dropped))]...)
	a.record.IgnoredFiles, err = task.KeepIgnored(a.repo.Clone.Objects, captured.Ignored)
	return captured.Tree, err
}

func (a *attempt) commit(ctx context.Context, w *workspace.Workspace, shape view.Shape, foreign scope.Scope) (err error) {
	r := a.record
	if r.Tree, err = a.snapshot(ctx, w, shape, foreign); err != nil {
		return err
	}
	if r.Tree, err = a.unmask(r.Tree); err != nil {
		return err
	}
	a.logs.SetIgnored(r.IgnoredTree)
	written, err := baseline.Written(a.repo, r)
	if err != nil {
		return err
	}
	a.judgeConflicts()
	r.OutOfScope = len(a.deliverable.Plan.Writable().Outside(written))
	if r.Stat, err = a.repo.Clone.Stat(ctx, r.Baseline.Tree, r.Tree); err != nil {
		return err
	}
	r.Result, err = task.WriteResult(a.repo.Clone.Objects, a.task, a.deliverable, r, r.Tree)
	return err
}
