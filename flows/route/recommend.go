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
func Recommend(rep *repo.Repo, in io.Reader, flags settings.Flags) ([]routing.Decision, error) {
	p, err := plan.Read(in, routing.Auto)
	if err != nil {
		return nil, err
	}
	store := object.Through(rep.Project.Git())
	defer store.Close()
	files, s, err := readHead(rep, store, flags)
	if err != nil {
		return nil, err
	}
	p.DefaultChecks(s.Checks)
	r, err := newRouter(files, p)
	if err != nil {
		return nil, err
	}
	book, cfg, err := open(rep)
	if err != nil {
		return nil, err
	}
	if cfg.Mode == routing.ModeShadow { // whoever asks wants to be shown
		cfg.Mode = routing.ModeAdvisory
	}
	decisions := make([]routing.Decision, len(p.Deliverables))
	for i, planned := range p.Deliverables {
		request := r.request(planned.ID, planned, s)
		summary, err := book.Prepare(&request)
		if err != nil {
			return nil, err
		}
		decisions[i] = summary.Recommend(request, policy(cfg, s), time.Now().UTC())
	}
	return decisions, nil
}

// readHead is repo.Now through the Git process that also lists the files, as a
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
