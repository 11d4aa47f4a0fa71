// Package notes keeps sets of lines as Git notes, and exchanges them with
// remotes. Lines are only ever added, so any two copies merge by union.
package notes

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// Ref holds a repository's own notes.
const Ref = ledger.NotesRef

// Set holds the lines of each noted object.
type Set map[object.ID][]string

// Add adds lines to target's note, unless it has them.
func (s Set) Add(target object.ID, lines ...string) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(s[target], line) {
			s[target] = append(s[target], line)
		}
	}
}

// Without returns the lines of s that other lacks.
func (s Set) Without(other Set) Set {
	rest := Set{}
	for target, lines := range s {
		for _, line := range lines {
			if !slices.Contains(other[target], line) {
				rest.Add(target, line)
			}
		}
	}
	return rest
}

// Len counts the lines.
func (s Set) Len() (n int) {
	for _, lines := range s {
		n += len(lines)
	}
	return n
}

// Tip returns the commit at ref, or nothing if there is no such ref.
func Tip(ctx context.Context, repo git.Repo, ref string) (object.ID, error) {
	id, err := repo.Line(ctx, "rev-parse", "--verify", "--quiet", ref)
	if git.Exited(err, 1) {
		return "", nil
	}
	return object.ID(id), err
}

// Read returns the notes in the commit tip, which may be none.
func Read(ctx context.Context, repo git.Repo, tip object.ID) (Set, error) {
	set := Set{}
	if tip == "" {
		return set, nil
	}
	list, err := object.List(ctx, repo, tip)
	if err != nil {
		return nil, err
	}
	var targets []object.ID
	var blobs []string
	for _, e := range list {
		name := strings.ReplaceAll(e.Path, "/", "")
		if e.Mode.IsFile() && len(name) == len(tip) && strings.Trim(name, "0123456789abcdef") == "" {
			targets, blobs = append(targets, object.ID(name)), append(blobs, string(e.ID))
		}
	}
	found, err := lookUp(ctx, repo, blobs)
	for i, note := range found {
		if note.id == "" {
			return nil, fmt.Errorf("the note on %s is missing from the repository", targets[i])
		}
		set.Add(targets[i], strings.Split(note.content, "\n")...)
	}
	return set, err
}

type found struct {
	id      object.ID // empty if there is no such object
	content string
}

// lookUp reads objects by name, all in one process.
func lookUp(ctx context.Context, repo git.Repo, names []string) ([]found, error) {
	out, err := repo.Feed(ctx, git.Lines(names), "cat-file", "--buffer", "--batch=%(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	objects := make([]found, len(names))
	for i := range objects {
		var header []byte
		header, out, _ = bytes.Cut(out, []byte("\n"))
		id, size, _ := strings.Cut(string(header), " ")
		if n, err := strconv.Atoi(size); err == nil {
			objects[i], out = found{object.ID(id), string(out[:n])}, out[n+1:]
		}
	}
	return objects, nil
}
