package task

import (
	"maps"
	"slices"

	"git-dst/flows/fault"
	"git-dst/gitstate/object"
)

// IgnoredFiles is the new files that a worker left under names that Git ignores.
// They are kept beside its result, and join it only if the user takes them.
type IgnoredFiles struct {
	IgnoredNames []string  `json:"ignored,omitempty"` // the first few
	IgnoredCount int       `json:"ignored_count,omitempty"`
	IgnoredTree  object.ID `json:"ignored_tree,omitempty"` // the attempt's log commit keeps it from being pruned
}

// KeepIgnored stores files as a tree, and describes them.
func KeepIgnored(s object.Store, files object.Edits) (IgnoredFiles, error) {
	const mostNames = 10
	if len(files) == 0 {
		return IgnoredFiles{}, nil
	}
	tree, err := object.Edit(s, "", files)
	return IgnoredFiles{slices.Sorted(maps.Keys(files))[:min(len(files), mostNames)], len(files), tree}, err
}

// SomeIgnored names the first few files, and counts the rest.
func (i IgnoredFiles) SomeIgnored() string { return fault.SomeOf(i.IgnoredNames, i.IgnoredCount) }
