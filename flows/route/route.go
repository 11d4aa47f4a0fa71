// Package route applies package routing to a project: it decides who does each
// deliverable as a plan is registered, checks that again at launch, and reports
// on the record. Package casebook stores that record, and task.Save adds every verdict to it.
package route

import (
	"cmp"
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
// Work about to launch is read from the clone, which the launch needs anyway.
func New(ctx context.Context, d *repo.Desk, head project.Head, p plan.Plan, launch bool) (*Router, error) {
	store := d.Clone.Objects
	if !launch {
		store = object.Through(d.Project.Git())
		defer store.Close()
	} else if err := d.Clone.Import(ctx, d.Site().Source(), head.Tree); err != nil {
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
	cfg, cfgErr := book.Config()
	page, err := book.Page(string(t.ID))
	if err := cmp.Or(cfgErr, err); err != nil {
		return err
	}
	p, before := policy(cfg, s), page.Entries
	page.Entries = map[string]*routingstore.Entry{}
	unchanged := map[string]bool{}
	for _, work := range t.Deliverables {
		request, entry := r.request(t.Ref(work), work.Plan, s), before[work.Name]
		unchanged[work.Name] = entry != nil && entry.Decision.Covers(request.Planned)
		if !unchanged[work.Name] || reconsiders(work) {
			decision, fresh, err := decide(book, request, p, unchanged[work.Name])
			if err != nil {
				return err
			}
			if fresh {
				entry = &routingstore.Entry{Decision: decision}
				follow(t, work, decision)
			}
		}
		page.Entries[work.Name] = entry
		work.Executor = entry.Decision.Resolved
	}
	if profiled {
		if err := comply(t, p, unchanged); err != nil {
			return err
		}
	}
	return book.PutPage(string(t.ID), page)
}

// reconsiders reports whether routing kept work that no one has begun. What it
// objected to, such as a pause or the lack of access, may have passed.
func reconsiders(work *task.Deliverable) bool {
	return len(work.KeptBecause) > 0 && !work.Started() && len(work.Verdicts) == 0 && !work.Begun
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
		d = summary.Recommend(request, p, now)
		return d, d.Resolved == routing.Worker, nil
	}
	trials := summary.Recovery
	if d = summary.Decide(request, p, now); summary.Recovery != trials {
		err = book.PutSummary(summary)
	}
	return d, true, err
}

// follow tells whoever planned work what they should hear of its decision.
func follow(t *task.Task, work *task.Deliverable, d routing.Decision) {
	work.KeptBecause = nil
	switch {
	case d.Requested == routing.Auto && d.Resolved == routing.Coordinator:
		work.KeptBecause = d.Shown()
	case d.Requested == routing.Worker && len(d.Shown()) > 0:
		advice := "A worker gets it as you asked, though " + routing.Explain(d.Shown())
		if !slices.Contains(t.Advice, advice) {
			t.Advice = append(t.Advice, advice)
		}
	}
}
