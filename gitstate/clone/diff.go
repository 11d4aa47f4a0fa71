package clone

import (
	"context"
	"fmt"
	"io"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// WriteDiff writes what 'git diff' shows between two trees of the clone. It runs
// in the project, so the user's diff settings apply and paths mean what they do there.
func (c *Clone) WriteDiff(ctx context.Context, w io.Writer, in git.Repo, from, to object.ID, options, paths []string) error {
	// Unless asked for, no external program is run on a worker's files.
	args := append([]string{"diff", "--no-ext-diff", "--no-textconv", "--no-relative"}, options...)
	args = append(append(args, string(from), string(to), "--"), paths...)
	out, err := in.Borrowing(c.ObjectDir()).Run(ctx, args...)
	if _, writeErr := w.Write(out); err == nil {
		err = writeErr
	}
	return err
}

// Stat measures a change. Binary files count no lines.
type Stat struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Stat measures the change between two trees.
func (c *Clone) Stat(ctx context.Context, from, to object.ID) (s Stat, err error) {
	if from == to {
		return s, nil
	}
	out, err := c.Git().Run(ctx, "diff-tree", "-r", "-M", "--numstat", string(from), string(to))
	for line := range strings.Lines(string(out)) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has dashes
		s = Stat{s.Files + 1, s.Added + added, s.Removed + removed}
	}
	return s, err
}
