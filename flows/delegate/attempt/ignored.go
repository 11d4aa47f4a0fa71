package attempt

import (
	"maps"
	"path"
	"strings"

	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
)

// withIgnored is a tree to which the ignored files of earlier work have been added.
type withIgnored struct {
	tree    object.ID
	known   view.Known
	ignored task.IgnoredFiles // those that were added
}

// carryIgnored adds a tree of ignored files to onto, so that a worker can go on with them.
// Where onto now has something else in a file's place, the file stays with the earlier attempt.
func (a *attempt) carryIgnored(ignored, onto object.ID, known view.Known) (withIgnored, error) {
	objects := a.repo.Clone.Objects
	files, err := object.Diff(objects, "", ignored)
	if err != nil {
		return withIgnored{}, err
	}
	with := withIgnored{known: view.Known{}}
	maps.Copy(with.known, known)
	carried, present := object.Edits{}, object.NewFinder(objects, onto)
	for _, file := range files {
		if free, err := present.Free(file.Path); err != nil {
			return withIgnored{}, err
		} else if free {
			carried[file.Path], with.known[file.Path] = file.New, file.New.ID
		}
	}
	if with.ignored, err = task.KeepIgnored(objects, carried); err != nil {
		return withIgnored{}, err
	}
	with.tree, err = object.Edit(objects, onto, carried)
	return with, err
}

// dropWithheld returns the tree of last's ignored files, less those that a rule has withheld since,
// which it lists. Such a file is often a tool's backup, with content that no worker has read.
func (a *attempt) dropWithheld(last *task.Attempt) (object.ID, []view.Dropped, error) {
	files, err := object.Diff(a.repo.Clone.Objects, "", last.IgnoredTree)
	if err != nil {
		return "", nil, err
	}
	var dropped []view.Dropped
	rest := object.Edits{}
	for _, file := range files {
		if !a.settings.NewlyWithholds(file.Path, last.Baseline.Withhold) {
			rest[file.Path] = file.New
		} else if len(dropped) < maxDroppedListed {
			reason := "it is ignored and now withheld; it is kept with " + task.Path(a.task.ID, a.deliverable.Name, last.N)
			dropped = append(dropped, view.Dropped{Path: file.Path, Reason: reason})
		}
	}
	kept, err := task.KeepIgnored(a.repo.Clone.Objects, rest)
	return kept.IgnoredTree, dropped, err
}

// namedInCalls returns the words of the worker's tool calls, as paths from the top of the
// project. A file that a call names is the worker's own, even among build output.
func (a *attempt) namedInCalls() map[string]bool {
	entries, _ := transcript.NewReader(a.repo, a.task.ID, a.deliverable.Name, a.n).Next() // capture reports an unreadable transcript
	separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`<>|&;(),=", r) }
	named := map[string]bool{}
	for _, entry := range entries {
		if entry.Kind != transcript.Call {
			continue
		}
		for _, word := range append(strings.FieldsFunc(entry.Text, separates), entry.Text) { // a whole one may be a path with spaces
			named[path.Clean(strings.TrimPrefix(word, a.repo.Project.Root+"/"))] = true
		}
	}
	return named
}
