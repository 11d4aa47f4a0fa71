package history

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Change is a file that differs between two trees. An empty ID is no file.
type Change struct {
	Path     string
	From     string // the old path, if it was renamed
	Old, New object.ID
}

// OldPath returns where the file was before.
func (c Change) OldPath() string { return cmp.Or(c.From, c.Path) }

var rawDiff = []string{"-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=all"}

// parseChanges reads raw diff records, and returns those that follow them.
func parseChanges(records []string) (changes []Change, rest []string) {
	for len(records) > 1 && strings.HasPrefix(strings.TrimPrefix(records[0], "\n"), ":") {
		f := strings.Fields(records[0]) // two modes, two IDs, status
		c := Change{Path: records[1], Old: present(f[2]), New: present(f[3])}
		if records = records[2:]; f[4][0] == 'R' {
			c.From, c.Path, records = c.Path, records[0], records[1:]
		}
		changes = append(changes, c)
	}
	return changes, records
}

// Staged returns what committing an index file would change. With amend, the
// commit replaces HEAD instead of following it.
func (h *History) Staged(ctx context.Context, index string, amend bool) ([]Change, error) {
	repo, base := h.Git, "HEAD"
	if index != "" {
		repo = repo.With("GIT_INDEX_FILE=" + index)
	}
	if amend {
		base = "HEAD^"
	}
	diff := func(base string) ([]byte, error) {
		return repo.Run(ctx, slices.Concat([]string{"diff-index", "--cached", "--ita-invisible-in-index"}, rawDiff, []string{base, "--"})...)
	}
	out, err := diff(base)
	if err != nil {
		if _, missing := h.Resolve(ctx, base); missing == nil {
			return nil, err
		}
		// This is a first commit.
		if base, err = h.Git.Line(ctx, "hash-object", "-t", "tree", "--stdin"); err == nil {
			out, err = diff(base)
		}
	}
	changes, _ := parseChanges(git.Split(out))
	return changes, err
}

// Edit is a Change with the numbers of the lines that it removed and added.
type Edit struct {
	Change
	Removed, Added []int
}

// Edits compares two trees line by line, just as Blame will.
func (h *History) Edits(ctx context.Context, from, to object.ID) ([]Edit, error) {
	trees := []string{string(from), string(to)}
	out, err := h.Git.Run(ctx, slices.Concat([]string{"diff-tree", "-r"}, rawDiff, trees)...)
	if err != nil {
		return nil, err
	}
	changes, _ := parseChanges(git.Split(out))
	patch, err := h.Git.Run(ctx, append([]string{"diff-tree", "-r", "--find-renames", "--unified=0", "--full-index", "--ignore-all-space"}, trees...)...)
	if err != nil {
		return nil, err
	}
	// A file's hunks are found by its pair of IDs, which needs no unquoting of paths.
	byBlobs, current := map[[2]object.ID]*Edit{}, new(Edit)
	for line := range strings.Lines(string(patch)) {
		if ids, ok := strings.CutPrefix(line, "index "); ok {
			before, after, _ := strings.Cut(strings.Fields(ids)[0], "..")
			current = new(Edit)
			byBlobs[[2]object.ID{present(before), present(after)}] = current
		} else if strings.HasPrefix(line, "@@ ") {
			f := strings.Fields(line)
			current.Removed, current.Added = appendSpan(current.Removed, f[1]), appendSpan(current.Added, f[2])
		}
	}
	edits := make([]Edit, len(changes))
	for i, c := range changes {
		if e := byBlobs[[2]object.ID{c.Old, c.New}]; e != nil {
			edits[i] = *e
		}
		edits[i].Change = c
	}
	return edits, nil
}

// present returns id, unless it is Git's null ID.
func present(id string) object.ID {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return object.ID(id)
}

// appendSpan adds the lines that one side of a hunk's header names, such as +12,3.
func appendSpan(lines []int, span string) []int {
	start, count, _ := strings.Cut(span[1:], ",")
	first, _ := strconv.Atoi(start)
	n, _ := strconv.Atoi(cmp.Or(count, "1"))
	for i := range n {
		lines = append(lines, first+i)
	}
	return lines
}
