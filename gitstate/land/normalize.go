package land

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Normalize returns result with its changes from base as 'git add' would store
// them. Workers see blobs unconverted, so that leaves clean filters, such as
// LFS's, and the line endings of files that a worker wrote with CRLF.
func (s Site) Normalize(ctx context.Context, base, result object.ID) (object.ID, error) {
	changes, err := object.Diff(s.Clone.Objects, base, result)
	if err != nil {
		return "", err
	}
	// Under new attributes the work tree's would mislead, and bytes are safest as they are.
	newRules := slices.ContainsFunc(changes, func(c object.Change) bool { return path.Base(c.Path) == ".gitattributes" })
	changes = slices.DeleteFunc(changes, func(c object.Change) bool { return !c.New.Mode.IsFile() || c.New.ID == c.Old.ID })
	if len(changes) == 0 {
		return result, nil
	}
	out, err := s.Project.Git().Feed(ctx, git.Join(object.Paths(changes)), "check-attr", "-z", "--stdin", "filter", "working-tree-encoding")
	if err != nil {
		return "", err
	}
	answers, edits := git.Split(out), object.Edits{} // path, name and value, twice for each file
	for i, change := range changes {
		filtered, encoded := isSet(answers[6*i+2]), isSet(answers[6*i+5])
		if !filtered && (newRules || encoded || !s.hasCRLF(change.New) || s.hasCRLF(change.Old)) {
			continue
		}
		if edits[change.Path], err = s.clean(ctx, change, answers[6*i+2]); err != nil {
			return "", fmt.Errorf("convert %s: %w", change.Path, err)
		}
	}
	return object.Edit(s.Clone.Objects, result, edits)
}

var errNoLFS = errors.New("it belongs in LFS, and 'git lfs install' has not been run")

// clean returns a changed file as the project's Git stores it.
func (s Site) clean(ctx context.Context, change object.Change, filter string) (object.Entry, error) {
	data, err := s.Clone.Objects.Read(change.New.ID)
	if err != nil {
		return object.Entry{}, err
	}
	id, err := s.writingToClone(s.Project.Git().Config("core.safecrlf=false")).
		Feed(ctx, bytes.NewReader(data), "hash-object", "-w", "--stdin", "--path="+change.Path)
	if err != nil {
		return object.Entry{}, err
	}
	e := object.Entry{Mode: change.New.Mode, ID: object.ID(bytes.TrimSpace(id))}
	// Git skips a filter that is not set up, which would put content where a pointer belongs.
	if filter == "lfs" && len(data) > 0 && !s.Clone.IsPointer(e) && (!change.Old.Exists() || s.Clone.IsPointer(change.Old)) {
		return e, errNoLFS
	}
	return e, nil
}

func isSet(attribute string) bool { return attribute != "unspecified" && attribute != "unset" }

func (s Site) hasCRLF(e object.Entry) bool {
	if !e.Mode.IsFile() {
		return false
	}
	data, _ := s.Clone.Objects.Read(e.ID) // a missing blob fails the landing later
	return bytes.Contains(data, []byte("\r\n"))
}
