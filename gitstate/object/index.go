package object

import (
	"context"
	"fmt"
	"slices"

	"git-dst/gitstate/git"
)

// SetIndex gives paths their new entries in repo's index.
func SetIndex(ctx context.Context, repo git.Repo, format Format, entries Edits) error {
	if len(entries) == 0 {
		return nil
	}
	var removals, additions []string // removals first: a file may take a directory's place
	for name, e := range entries {
		if e.Exists() {
			additions = append(additions, fmt.Sprintf("%s %s\t%s", e.Mode, e.ID, name))
		} else {
			removals = append(removals, fmt.Sprintf("0 %s\t%s", format.BlobID(nil), name))
		}
	}
	slices.Sort(additions)
	_, err := repo.Feed(ctx, git.Join(append(removals, additions...)), "update-index", "-z", "--index-info")
	return err
}
