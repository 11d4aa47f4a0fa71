package attempt

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
)

// mergeLast returns the tree onto with last's result, and the conflicts that the worker must resolve.
func (a *attempt) mergeLast(ctx context.Context, last *task.Attempt, onto object.ID) (object.ID, map[string]object.ID, error) {
	merged, files, err := a.repo.Clone.Merge(ctx, last.Baseline.Tree, onto, last.Tree)
	if err != nil {
		return "", nil, fmt.Errorf("carry the last result over: %w", err)
	}
	// Where the project now has a secret of its own, that stands, and stays unseen.
	secrets := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return a.settings.Withheld(file) == "" })
	if merged, err = object.Pick(a.repo.Clone.Objects, merged, onto, secrets); err != nil {
		return "", nil, err
	}
	tree, conflicts := object.NewFinder(a.repo.Clone.Objects, merged), map[string]object.ID{}
	for _, file := range files {
		e, err := tree.Find(file)
		if err != nil {
			return "", nil, err
		}
		if !slices.Contains(secrets, file) {
			conflicts[file] = e.ID
		}
	}
	for file := range last.Conflicts {
		if content, _ := tree.Content(file); hasMarkers(content) {
			conflicts[file] = ""
		}
	}
	return merged, conflicts, nil
}

func hasMarkers(content []byte) bool { return bytes.Contains(content, []byte(clone.ConflictMarker)) }

// unresolved returns the conflicts that still have markers in a result's tree,
// and those that never had any and that the worker passed over.
func (a *attempt) unresolved(conflicts map[string]object.ID, tree object.ID) map[string]object.ID {
	files, left := object.NewFinder(a.repo.Clone.Objects, tree), maps.Clone(conflicts)
	maps.DeleteFunc(left, func(file string, atStart object.ID) bool {
		e, _ := files.Find(file) // the tree has just been written
		content, _ := files.Content(file)
		return !hasMarkers(content) && (e.ID != atStart || atStart == "")
	})
	return left
}
