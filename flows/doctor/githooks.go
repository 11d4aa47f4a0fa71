package doctor

import (
	"context"

	"git-dst/flows/desk"
	"git-dst/flows/githooks"
)

// gitHooks proves that Git's hooks reach this program. Workers run without them, so trouble is a note.
func gitHooks(ctx context.Context, d *desk.Desk) []Finding {
	const name = "git hooks"
	if s, err := githooks.Status(ctx, d.Project.Root); err == nil && len(s.Missing()) == len(s.Hooks) {
		return []Finding{{Name: name, Status: OK, Detail: "none, and they are optional; 'git dst hooks install --git' adds them"}}
	}
	if err := githooks.Probe(ctx, d.Project.Root); err != nil {
		f := failure(name, err)
		f.Status = Note
		return []Finding{f}
	}
	return []Finding{{Name: name, Status: OK, Detail: "Git ran a hook, and it reached git dst"}}
}
