package review

import (
	"git-dst/flows/desk"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
)

// takeIgnored returns an attempt's result with the wanted ones of its ignored files, and the others.
func takeIgnored(d *desk.Desk, a *task.Attempt, wanted func(file string) bool) (object.ID, object.Edits, error) {
	files, err := object.Diff(d.Clone.Objects, "", a.IgnoredTree)
	if err != nil {
		return "", nil, err
	}
	taken, left := object.Edits{}, object.Edits{}
	for _, file := range files {
		if wanted(file.Path) {
			taken[file.Path] = file.New
		} else {
			left[file.Path] = file.New
		}
	}
	tree, err := object.Edit(d.Clone.Objects, a.Tree, taken)
	return tree, left, err
}
