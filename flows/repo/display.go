package repo

import (
	"context"
	"os"

	"git-dst/gitstate/project"
)

// Pager returns the user's pager as a shell command, or "" for none.
func Pager(ctx context.Context, dir string) string { return project.Pager(ctx, dir) }

// WantsColour reports whether the user wants colour on a terminal.
func WantsColour(ctx context.Context, dir string) bool {
	return os.Getenv("NO_COLOR") == "" && project.WantsColour(ctx, dir)
}
