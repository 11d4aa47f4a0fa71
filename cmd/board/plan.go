package board

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/route/models"
	"git-dst/flows/task"
	"git-dst/flows/team"
)

func (s *server) plan(r *http.Request) (team.Proposal, error) {
	sel, err := s.repo.Resolve(r.PathValue("id"))
	if err != nil {
		return team.Proposal{}, err
	}
	return team.Read(r.Context(), s.repo, sel.Task)
}

func (s *server) catalog(r *http.Request) (models.Catalog, error) {
	settings, err := s.repo.Settings(r.Context(), nil)
	if err != nil {
		return models.Catalog{}, err
	}
	return models.List(r.Context(), settings)
}

// decision is about the revision of a staged plan that the page showed.
type decision struct {
	Revision string `json:"revision"`
}

// check fails without a revision, which the flows would take to mean any.
func (d decision) check() error {
	if d.Revision == "" {
		return fault.BadInput.Errorf("the request names no revision of the plan; nothing was changed").Next(next.Do("reload the page"))
	}
	return nil
}

type replacement struct {
	decision
	Plan json.RawMessage `json:"plan"`
}

func (s *server) replacePlan(ctx context.Context, sel task.Selection, r replacement) (*task.Task, []warning, error) {
	return quietly(team.Replace(ctx, s.repo, sel.Task, r.Revision, bytes.NewReader(r.Plan)))
}

func (s *server) approve(ctx context.Context, sel task.Selection, d decision) (*task.Task, []warning, error) {
	if err := d.check(); err != nil {
		return nil, nil, err
	}
	t, err := intake.Approve(ctx, s.repo, sel.Task, d.Revision, task.Grants{})
	return s.started(ctx, t, err)
}

func (s *server) discard(ctx context.Context, sel task.Selection, d decision) (*task.Task, []warning, error) {
	if err := d.check(); err != nil {
		return nil, nil, err
	}
	return quietly(team.Discard(ctx, s.repo, sel.Task, d.Revision))
}
