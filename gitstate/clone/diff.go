package clone

import (
	"context"
	"io"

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
