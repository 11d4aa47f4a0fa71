package route

import (
	"errors"
	"io"
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task/plan"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
	"git-dst/routing"
)

// Recommend says how a plan would be routed now. It changes nothing.
func Recommend(r *repo.Repo, in io.Reader, flags settings.Flags) ([]Decision, error) {
	p, err := plan.Read(in, routing.Auto)
	if err != nil {
		return nil, err
	}
	store := object.Through(r.Project.Git())
	defer store.Close()
	files, s, err := readHead(r, store, flags)
	if err != nil {
		return nil, err
	}
	p.DefaultChecks(s.Checks)
	router, err := newRouter(files, p)
	if err != nil {
		return nil, err
	}
	book, cfg, err := open(r)
	if err != nil {
		return nil, err
	}
	if cfg.Mode == routing.ModeShadow { // whoever asks wants to be shown
		cfg.Mode = routing.ModeAdvisory
	}
	decisions := make([]Decision, len(p.Deliverables))
	for i, planned := range p.Deliverables {
		request := router.request(planned.ID, planned, s)
		summary, err := book.Prepare(&request)
		if err != nil {
			return nil, err
		}
		decisions[i] = Decision{advised(summary.Recommend(request, policy(cfg, s), time.Now().UTC()))}
	}
	return decisions, nil
}

// readHead is Repo.HeadAndSettings through the Git process that also lists the files, as a
// process costs more than the decision.
func readHead(r *repo.Repo, store object.Store, flags settings.Flags) (*object.Finder, *settings.Settings, error) {
	tree, err := object.TreeOf(store, "HEAD")
	if errors.Is(err, object.ErrMissing) {
		return nil, nil, project.ErrNoCommits
	} else if err != nil {
		return nil, nil, err
	}
	files := object.NewFinder(store, tree)
	committed, err := files.Content(settings.CommittedFile)
	if err != nil {
		return nil, nil, err
	}
	s, err := r.SettingsWith(committed, flags)
	return files, s, err
}
