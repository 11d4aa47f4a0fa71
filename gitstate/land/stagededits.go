package land

import (
	"context"
	"slices"

	"git-dst/gitstate/object"
)

// IndexConflicts lists the files whose staged edits conflict with committing
// tree on HEAD's tree head.
func (s Site) IndexConflicts(ctx context.Context, head, tree object.ID) ([]string, error) {
	_, conflicts, err := s.mergeIndex(ctx, head, tree)
	return conflicts, err
}

// mergeIndex returns the index entries that carry the staged work from one HEAD to the next.
func (s Site) mergeIndex(ctx context.Context, from, to object.ID) (object.Edits, []string, error) {
	changes, err := object.Diff(s.Clone.Objects, from, to)
	if err != nil || len(changes) == 0 {
		return nil, nil, err
	}
	index, err := s.Project.Index(ctx, object.Paths(changes))
	if err != nil {
		return nil, nil, err
	}
	staged := object.Edits{}
	var blobs []object.ID
	var unmerged []string
	for _, change := range changes {
		if index[change.Path].Unmerged {
			unmerged = append(unmerged, change.Path)
		} else if e := index[change.Path].Entry; e != change.Old {
			staged[change.Path] = e
			if e.Exists() && e.Mode != object.Submodule {
				blobs = append(blobs, e.ID)
			}
		}
	}
	if len(blobs) > 0 {
		if err := s.Clone.ImportObjects(ctx, s.Source(), blobs); err != nil {
			return nil, nil, err
		}
	}
	ours, err := object.EditFiles(s.Clone.Objects, from, staged)
	if err != nil {
		return nil, nil, err
	}
	merged, conflicts, err := s.Clone.Merge(ctx, from, ours, to)
	if err != nil {
		return nil, nil, err
	}
	conflicts = append(conflicts, unmerged...)
	changes, err = object.Diff(s.Clone.Objects, ours, merged)
	edits := object.Edits{}
	for _, change := range changes {
		if !slices.Contains(conflicts, change.Path) {
			edits[change.Path] = change.New
		}
	}
	return edits, conflicts, err
}

// followHead updates the index, which still reflects the tree from, to today's HEAD.
func (s Site) followHead(ctx context.Context, from object.ID) error {
	head, err := s.Project.Head(ctx)
	if err != nil || head.Tree == from {
		return err
	}
	if err := s.Clone.Import(ctx, s.Source(), head.Tree); err != nil {
		return err
	}
	edits, _, err := s.mergeIndex(ctx, from, head.Tree)
	if err != nil {
		return err
	}
	// A merged entry is a blob that only the clone has so far.
	index, err := object.Edit(s.Clone.Objects, head.Tree, edits)
	if err == nil && index != head.Tree {
		err = s.Clone.Export(ctx, s.Project.Git(), head.Tree, index)
	}
	if err != nil {
		return err
	}
	return s.updateIndex(ctx, edits)
}
