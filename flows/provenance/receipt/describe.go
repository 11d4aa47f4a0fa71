package receipt

import (
	"context"
	"slices"
	"strings"

	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Describe returns what was done between two trees. A line that was only moved
// or indented was not written.
func Describe(ctx context.Context, h *history.History, from, to object.ID) ([]File, error) {
	edits, err := h.Edits(ctx, from, to)
	if err != nil {
		return nil, err
	}
	texts, removed := NewTexts(h.Objects), map[Print]bool{}
	for _, e := range edits {
		for _, line := range e.Removed {
			before := texts.Text(e.Old).Prints
			removed[before[min(line, len(before)-1)]] = true
		}
	}
	files := make([]File, len(edits))
	for i, e := range edits {
		files[i] = File{Path: e.Path, From: e.From, Before: e.Old, After: e.New}
		if len(e.Added) > 0 {
			after := texts.Text(e.New)
			files[i].Hunks = hunks(after, written(after, e.Added, removed))
		}
	}
	return files, texts.Err()
}

// written picks from the added lines those that were not moved. A moved block
// starts at a distinct line that was removed elsewhere, and takes its neighbours along.
func written(after *Text, added []int, removed map[Print]bool) []bool {
	mine := make([]bool, len(after.Prints))
	for _, line := range added {
		if line < len(mine)-1 {
			mine[line] = true
		}
	}
	for line := range mine {
		if !mine[line] || !after.Distinct(line) || !removed[after.Prints[line]] {
			continue
		}
		mine[line] = false
		for _, step := range []int{-1, 1} {
			for next := line + step; mine[next] && removed[after.Prints[next]]; next += step {
				mine[next] = false
			}
		}
	}
	return mine
}

func hunks(after *Text, written []bool) (all []Hunk) {
	near := slices.Clone(written)
	for line := range written {
		if written[line] {
			addContext(near, after, line, -1)
			addContext(near, after, line, +1)
		}
	}
	for line := 0; line < len(written); line++ {
		start := line
		var marks strings.Builder
		for ; line < len(written) && near[line]; line++ {
			marks.WriteByte(mark(written[line], after.Distinct(line)))
		}
		if line > start {
			all = append(all, Hunk{start, marks.String(), after.Prints[start:line]})
		}
	}
	return all
}

// addContext takes in the neighbours on one side of a line, as far as two that can anchor it.
func addContext(near []bool, after *Text, line, step int) {
	const reach = 12
	for n, anchors := 0, 0; n < reach && anchors < 2 && !after.Edge(line); n++ {
		line += step
		if near[line] = true; after.Distinct(line) {
			anchors++
		}
	}
}
