package land

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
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
	newRules := slices.ContainsFunc(changes, func(c object.Change) bool { return path.Base(c.Path) == attributesName })
	changes = slices.DeleteFunc(changes, func(c object.Change) bool { return !c.New.Mode.IsFile() || c.New.ID == c.Old.ID })
	if len(changes) == 0 {
		return result, nil
	}
	repo, paths := s.Project.Git(), object.Paths(changes)
	if absent, err := s.absentAttributes(result, paths); err != nil {
		return "", err
	} else if newRules || len(absent) > 0 { // then the work tree's attributes would mislead
		scratch, err := s.Clone.Scratch()
		if err != nil {
			return "", err
		}
		defer os.RemoveAll(scratch)
		if repo, err = s.underAttributes(scratch, result, paths); err != nil {
			return "", err
		}
	}
	edits, err := s.convert(ctx, repo, changes)
	if err != nil {
		return "", err
	}
	return object.Edit(s.Clone.Objects, result, edits)
}

// convert returns what repo makes of those changed files that it may convert.
func (s Site) convert(ctx context.Context, repo git.Repo, changes []object.Change) (object.Edits, error) {
	out, err := repo.Feed(ctx, git.Join(object.Paths(changes)), "check-attr", "-z", "--stdin", "filter", "working-tree-encoding")
	if err != nil {
		return nil, err
	}
	answers, edits := git.Split(out), object.Edits{} // path, name and value, twice for each file
	for i, change := range changes {
		filtered, encoded := isSet(answers[6*i+2]), isSet(answers[6*i+5])
		var data []byte
		switch {
		case encoded: // a worker has it in UTF-8, which 'git add' would decode once more
			data, err = s.encode(ctx, repo, change)
		case filtered, s.hasCRLF(change.New) && !s.hasCRLF(change.Old):
			data, err = s.Clone.Objects.Read(change.New.ID)
		default:
			continue
		}
		if err == nil && (filtered || !encoded) {
			edits[change.Path], err = s.clean(ctx, repo, change, data, answers[6*i+2])
		}
		if err != nil {
			return nil, fmt.Errorf("convert %s: %w", change.Path, err)
		}
	}
	return edits, nil
}

var errNoLFS = errors.New("it belongs in LFS, and 'git lfs install' has not been run")

// clean returns data, the content of a changed file, as repo stores it.
func (s Site) clean(ctx context.Context, repo git.Repo, change object.Change, data []byte, filter string) (object.Entry, error) {
	id, err := s.writingToClone(repo.Config("core.safecrlf=false")).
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
