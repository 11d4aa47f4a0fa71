package repo

import (
	"context"
	"errors"
	"sync"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// moment is how long one reading of HEAD serves steps that follow each other at once.
const moment = 100 * time.Millisecond

// reading is the latest answer that Git gave about HEAD.
type reading struct {
	mu        sync.Mutex
	at        time.Time
	head      project.Head
	committed []byte
}

// HeadAndSettings returns HEAD and the settings in force with it.
func (r *Repo) HeadAndSettings(ctx context.Context, flags settings.Flags) (project.Head, *settings.Settings, error) {
	return r.read(ctx, flags, 0)
}

// CachedHeadAndSettings is HeadAndSettings, except that it starts no Git if HEAD was read a moment ago.
func (r *Repo) CachedHeadAndSettings(ctx context.Context, flags settings.Flags) (project.Head, *settings.Settings, error) {
	return r.read(ctx, flags, moment)
}

func (r *Repo) read(ctx context.Context, flags settings.Flags, oldest time.Duration) (project.Head, *settings.Settings, error) {
	head, committed, headErr := r.latest.get(ctx, r.Project, time.Now().Add(-oldest))
	s, err := r.SettingsWith(committed, flags)
	if err != nil {
		return head, nil, err
	}
	if err := r.checkCommittedFileIsAtTop(); err != nil {
		return head, s, err
	}
	return head, s, headErr
}

// checkCommittedFileIsAtTop fails if a settings.CommittedFile lies between the user's directory and the top, where its rules would seem to apply and not do so.
func (r *Repo) checkCommittedFileIsAtTop() error {
	for dir := range object.Parents(r.Project.Prefix) {
		if file := dir + "/" + settings.CommittedFile; r.Site().Has(file) {
			return fault.Setup.Errorf("%s would have no effect: only the one at the top of the repository is read", file).
				Next(next.Do("move its settings there, with paths from the top"))
		}
	}
	return nil
}

// SettingsWith returns the settings in force if HEAD's settings.CommittedFile has that content.
func (r *Repo) SettingsWith(committed []byte, flags settings.Flags) (*settings.Settings, error) {
	trees := []string{r.Project.Root, r.Project.MainRoot()}
	return settings.Load(settings.Sources{ProjectFile: r.SettingsFile(), Committed: committed, WorkTrees: trees, Flags: flags})
}

func (r *reading) get(ctx context.Context, p *project.Project, since time.Time) (_ project.Head, _ []byte, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.at.After(since) {
		r.at = time.Now()
		if r.head, r.committed, err = p.HeadWith(ctx, settings.CommittedFile); err != nil {
			r.at = time.Time{}
		}
	}
	return r.head, r.committed, err
}

// Settings returns the settings in force, also in a repository with no commits.
func (r *Repo) Settings(ctx context.Context, flags settings.Flags) (*settings.Settings, error) {
	_, s, err := r.HeadAndSettings(ctx, flags)
	if errors.Is(err, project.ErrNoCommits) {
		err = nil
	}
	return s, err
}
