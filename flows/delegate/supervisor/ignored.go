package supervisor

import (
	"path"
	"strings"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
)

// carryIgnored returns tree with the ignored files of earlier work, so that a
// worker can go on with them, and records them as this attempt's. Where tree now
// has something else in a file's place, the file stays with the earlier attempt.
func (a *attempt) carryIgnored(ignored, tree object.ID, known view.Known) (object.ID, view.Known, error) {
	store := a.repo.Clone.Objects
	files, err := object.Diff(store, "", ignored)
	if err != nil {
		return "", nil, err
	}
	carried, present := object.Edits{}, object.NewFinder(store, tree)
	for _, file := range files {
		if free, err := present.Free(file.Path); err != nil {
			return "", nil, err
		} else if free {
			carried[file.Path] = file.New
		}
	}
	if a.record.IgnoredFiles, err = task.KeepIgnored(store, carried); err != nil {
		return "", nil, err
	}
	if known, err = baseline.Knowing(a.repo, a.settings, known, baseline.Writes{Deliverable: a.deliverable, Attempt: a.record, To: a.record.IgnoredTree}); err != nil {
		return "", nil, err
	}
	tree, err = object.Edit(store, tree, carried)
	return tree, known, err
}

// dropWithheld returns last's ignored files, less those that a rule has withheld since.
// Such a file is often a tool's backup, with content that no worker has read.
func (a *attempt) dropWithheld(last *task.Attempt) (object.ID, error) {
	files, err := object.Diff(a.repo.Clone.Objects, "", last.IgnoredTree)
	if err != nil {
		return "", err
	}
	rest := object.Edits{}
	for _, file := range files {
		if !a.settings.NewlyWithholds(file.Path, last.Baseline.Withhold) {
			rest[file.Path] = file.New
		} else if len(a.record.Dropped) < maxDroppedListed {
			reason := "it is ignored and now withheld; it is kept with " + task.Path(a.task.ID, a.deliverable.Name, last.N)
			a.record.Dropped = append(a.record.Dropped, view.Dropped{Path: file.Path, Reason: reason})
		}
	}
	kept, err := task.KeepIgnored(a.repo.Clone.Objects, rest)
	return kept.IgnoredTree, err
}

// namedInCalls returns the words of the worker's tool calls, as paths from the top of the
// project. A file that a call names is the worker's own, even among build output.
func (a *attempt) namedInCalls() map[string]bool {
	entries, _ := transcript.NewReader(a.repo, a.task.ID, a.deliverable.Name, a.record.N).Next() // capture reports an unreadable transcript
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
