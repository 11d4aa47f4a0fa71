package team

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
)

// Edit lets the user change t's staged plan in Git's editor, which open runs.
// A draft that is refused is kept, and the next edit of the same revision goes on from it.
func Edit(ctx context.Context, r *repo.Repo, t *task.Task, open func(editor, file string) error) (*task.Task, error) {
	if err := intake.CheckStaged(t, ""); err != nil {
		return nil, err
	}
	revision := t.Revision()
	draft := r.PlanDraftFile(t.ID, revision)
	if _, err := os.Stat(draft); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(draft, t.Plan().TOML(), 0o600); err != nil {
			return nil, fault.Setup.Wrap(err)
		}
	}
	editor, err := r.Project.Editor(ctx)
	if err == nil {
		err = open(editor, draft)
	}
	if err != nil {
		return nil, fault.Setup.Errorf("the editor failed (%w); nothing was changed", err).Next(next.Do("set $EDITOR or core.editor, and try again"))
	}
	saved, err := os.ReadFile(draft)
	if err != nil {
		return nil, fault.Setup.Wrap(err)
	}
	text := withoutRefusal(string(saved))
	if strings.Trim(text, "\ufeff \t\r\n") == "" {
		if err := os.Remove(draft); err != nil {
			return nil, err
		}
		return nil, fault.BadInput.Errorf("the file is empty, so the edit is abandoned; the plan is as it was")
	}
	edited, err := Replace(ctx, r, t, revision, strings.NewReader(text))
	if err != nil {
		if utf8.ValidString(text) {
			_ = maybe.WriteFile(draft, []byte(withRefusal(text, err)), 0o600) // the draft stays as it was saved
		}
		kept := next.Do("your draft is kept in " + draft + " for the next edit; empty it to abandon it").Also()
		return nil, fault.WithNext(err, append(slices.Clip(fault.ActionsOf(err)), kept)...)
	}
	return edited, os.Remove(draft)
}

// refusalHeading starts the comment that says why a draft was refused.
const refusalHeading = "# This draft was refused. Mend it, or empty the file to abandon it."

// withRefusal puts the reason after the draft, so that the line numbers in it hold.
func withRefusal(draft string, reason error) string {
	return strings.TrimRight(draft, "\r\n") + "\n\n" + refusalHeading + "\n# " + strings.ReplaceAll(fault.ReportOf(reason).Message, "\n", "\n# ") + "\n"
}

// withoutRefusal drops that comment, and keeps whatever the user wrote after it.
func withoutRefusal(draft string) string {
	before, after, _ := strings.Cut(draft, refusalHeading)
	_, after, _ = strings.Cut(after, "\n")
	for strings.HasPrefix(after, "#") {
		_, after, _ = strings.Cut(after, "\n")
	}
	return before + after
}
