package team

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/run"
	"git-dst/flows/task"
)

// Edit lets the user change t's staged plan in Git's editor, which open runs.
// A draft that is refused is kept, and the next edit of the same revision goes on from it.
func Edit(ctx context.Context, d *desk.Desk, t *task.Task, open func(editor, file string) error) (*task.Task, error) {
	if err := run.CheckStaged(t, ""); err != nil {
		return nil, err
	}
	revision := t.Revision()
	draft := d.Path(fmt.Sprintf("plan-%s-%s.toml", t.ID, revision))
	if _, err := os.Stat(draft); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(draft, t.Plan().TOML(), 0o600); err != nil {
			return nil, fault.Setup.Wrap(err)
		}
	}
	editor, err := d.Project.Editor(ctx)
	if err == nil {
		err = open(editor, draft)
	}
	if err != nil {
		return nil, fault.Setup.Errorf("the editor failed (%w); nothing was changed.\nSet $EDITOR or core.editor, and try again", err)
	}
	f, err := os.Open(draft)
	if err != nil {
		return nil, fault.Setup.Wrap(err)
	}
	edited, err := Replace(ctx, d, t, revision, f)
	if f.Close(); err != nil {
		return nil, fmt.Errorf("%w.\nYour draft is kept in %s", err, draft)
	}
	return edited, os.Remove(draft)
}
