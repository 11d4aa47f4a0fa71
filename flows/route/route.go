// Package route applies package routing to a project: it decides who does each
// deliverable as a plan is registered, checks that again at launch, and reports
// on the record. Package routingstore stores that record, and store.Save adds every verdict to it.
package route

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
	"git-dst/routing"
)

// Router routes one plan.
type Router struct {
	listings map[string]listing // by the deliverable's name
}

// New reads from HEAD what the cards of p need, before the ledger is locked.
// A plan about to launch is read from the clone, which the launch needs anyway.
func New(ctx context.Context, r *repo.Repo, head project.Head, p plan.Plan, launch bool) (*Router, error) {
	store := r.Clone.Objects
	if !launch {
		store = object.Through(r.Project.Git())
		defer store.Close()
	} else if err := r.Clone.Import(ctx, r.Site().Source(), head.Tree); err != nil {
		return nil, fault.Setup.Wrap(err)
	}
	return newRouter(object.NewFinder(store, head.Tree), p)
}

func newRouter(files *object.Finder, p plan.Plan) (*Router, error) {
	r := &Router{listings: map[string]listing{}}
	for _, planned := range p.Deliverables {
		var err error
		if r.listings[planned.ID], err = list(files, planned); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func policy(cfg routing.Config, s *settings.Settings) routing.Policy {
	return routing.Policy{Config: cfg, Level: s.Level, FullAccess: s.MayWrite()}
}

func encode(planned plan.Deliverable) []byte {
	data, _ := json.Marshal(planned) // strings and lists of them always encode
	return data
}

func (r *Router) request(id string, planned plan.Deliverable, s *settings.Settings) routing.Request {
	return routing.Request{
		ID: id, Planned: encode(planned), Card: r.listings[planned.ID].card(planned, s), Executor: planned.Executor,
		HasChecks: len(planned.Checks) > 0, HasAcceptance: len(planned.Acceptance) > 0,
	}
}

// Assign gives each new or changed deliverable of t its executor, and stores the
// decisions. With profiled, the plan must also keep to the user's profile.
func (r *Router) Assign(tx *ledger.Tx, t *task.Task, s *settings.Settings, profiled bool) error {
	book := routingstore.Edit(tx)
	cfg, err := book.Config()
	if err != nil {
		return err
	}
	page, err := book.Page(string(t.ID))
	if err != nil {
		return err
	}
	p, before := policy(cfg, s), page.Entries
	page.Entries = map[string]*routingstore.Entry{}
	unchanged := map[string]bool{}
	for _, d := range t.Deliverables {
		request, entry := r.request(t.Ref(d), d.Plan, s), before[d.Name]
		unchanged[d.Name] = entry != nil && entry.Decision.Covers(request.Planned)
		if !unchanged[d.Name] || worthReconsidering(d) {
			decision, fresh, err := decide(book, request, p, unchanged[d.Name])
			if err != nil {
				return err
			}
			if fresh {
				entry = &routingstore.Entry{Decision: decision}
				tellPlanner(t, d, decision)
			}
		}
		page.Entries[d.Name] = entry
		d.Executor = entry.Decision.Resolved
	}
	if profiled {
		if err := checkProfile(t, p, unchanged); err != nil {
			return err
		}
	}
	return book.PutPage(string(t.ID), page)
}

// worthReconsidering reports whether routing left d with the coordinator and no one has
// begun it. What routing objected to, such as a pause or the lack of access, may have passed.
func worthReconsidering(d *task.Deliverable) bool {
	return len(d.KeptBecause) > 0 && !d.Started() && len(d.Verdicts) == 0 && !d.Begun
}

// decide answers a request. One that was asked before gets a fresh answer only
// if that is a worker, so that repeating a plan earns no recovery trial.
func decide(book routingstore.Draft, request routing.Request, p routing.Policy, again bool) (d routing.Decision, fresh bool, err error) {
	summary, err := book.Prepare(&request)
	if err != nil {
		return d, false, err
	}
	now := time.Now().UTC()
	if again {
		d = advised(summary.Recommend(request, p, now))
		return d, d.Resolved == routing.Worker, nil
	}
	trials := summary.Recovery
	if d = advised(summary.Decide(request, p, now)); summary.Recovery != trials {
		err = book.PutSummary(summary)
	}
	return d, true, err
}

// tellPlanner records on t and its deliverable what whoever planned it should hear of the decision.
func tellPlanner(t *task.Task, deliverable *task.Deliverable, d routing.Decision) {
	deliverable.KeptBecause = nil
	switch {
	case d.Requested == routing.Auto && d.Resolved == routing.Coordinator:
		deliverable.KeptBecause = d.Shown()
	case d.Requested == routing.Worker && len(d.Shown()) > 0:
		advice := "A worker gets it as you asked, though " + routing.Explain(shown(d))
		if !slices.Contains(t.Advice, advice) {
			t.Advice = append(t.Advice, advice)
		}
	}
}
