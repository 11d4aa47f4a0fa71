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
			byBlobs[[2]object.ID{UnlessNull(before), UnlessNull(after)}] = current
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
