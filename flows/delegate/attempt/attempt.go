package attempt

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/repo"
	"git-dst/flows/route"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/project"
)

// attempt is what every step knows about the worker run that it is part of.
type attempt struct {
	repo        *repo.Repo
	task        *task.Task // as it was at the start, and shared with other attempts
	deliverable *task.Deliverable
	n           int
	dir         string // for its transcript, manifest and workspace, until they are in the ledger

	// What held when it was admitted. An attempt that is salvaged has neither.
	head     project.Head
	settings *settings.Settings
}

func (a *attempt) ref() string  { return a.task.Ref(a.deliverable) }
func (a *attempt) path() string { return task.Path(a.task.ID, a.deliverable.Name, a.n) }

// workspaceDir is where the attempt's files are, after they have moved so many times.
func (a *attempt) workspaceDir(moves int) string {
	return filepath.Join(a.dir, "workspace"+strings.Repeat("+", moves))
}

// admit reads HEAD and the settings, and checks again what may have changed while the attempt was queued.
func (a *attempt) admit(ctx context.Context) (err error) {
	read := a.repo.CachedHeadAndSettings
	if len(a.deliverable.Plan.Needs) > 0 { // one may have been committed this very moment
		read = a.repo.HeadAndSettings
	}
	if a.head, a.settings, err = read(ctx, a.task.GrantsFor(a.deliverable).Flags); err != nil {
		return err
	}
	if err := cmp.Or(a.settings.CheckEnabled(), intake.CheckAccess(a.deliverable, a.settings)); err != nil {
		return err
	}
	if err := a.repo.CheckIdle(); err != nil {
		return err
	}
	return route.Admit(a.repo, a.task, a.deliverable, a.settings)
}
