package environment

import (
	"context"
	"fmt"

	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/workspace"
)

// Layout says how the files in an environment relate to the tree that it was opened on.
// It is plain data: with the Request's Dir, it is all that Reopen needs.
type Layout struct {
	view.Shape          // the full tree, and what of it is withheld or shown in another form
	Foreign    []string // paths in the tree that are mount points, and so no worker's writes
}

// Layout returns e's.
func (e *Environment) Layout() Layout { return e.layout }

// Location tells the user where to find the written files, if the environment is kept.
func (e *Environment) Location() string { return e.workspace.Root() }

// Reopen returns, already stopped, the environment that a dead process left in dir.
// A Snapshot is all that it is good for, and closing it removes nothing.
func Reopen(r *repo.Repo, dir string, layout Layout) (*Environment, error) {
	w, err := workspace.Reopen(dir)
	if err != nil {
		return nil, err
	}
	return &Environment{repo: r, workspace: w, layout: layout}, nil
}

// Intent says which new files were made on purpose, although the project's ignore rules match them.
type Intent struct {
	Scope   scope.Scope            // where the work was asked for
	Named   func(file string) bool // whether the worker itself named the file
	Carried object.ID              // a tree of the ignored files that earlier work left
}

// Snapshot stores the full tree with what has changed in the environment, which must have stopped.
func (e *Environment) Snapshot(ctx context.Context, intent Intent) (view.Captured, error) {
	changes, err := e.workspace.Changes()
	if err != nil {
		return view.Captured{}, fmt.Errorf("read the workspace: %w", err)
	}
	writes := view.Writes{
		Root: e.workspace.Root(), Excludes: e.repo.Project.Excludes(), Carried: intent.Carried,
		Wanted: intent.Scope.Names, Places: intent.Scope.Roots(), Meant: intent.Named,
	}
	for _, change := range changes {
		switch {
		case scope.Scope(e.layout.Foreign).Covers(change.Path):
		case change.Op == workspace.Removed:
			writes.Removed = append(writes.Removed, change.Path)
		case change.Op == workspace.Written:
			writes.Files = append(writes.Files, change.Path)
		}
	}
	return view.Capture(ctx, e.repo.Clone, e.layout.Shape, writes)
}
