package project

import (
	"context"

	"git-dst/gitstate/git"
)

// Editor returns the shell command that Git edits with.
func (p *Project) Editor(ctx context.Context) (string, error) {
	return git.User(p.Root).Line(ctx, "var", "GIT_EDITOR")
}
