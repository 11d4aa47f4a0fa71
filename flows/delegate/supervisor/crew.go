package supervisor

import (
	"context"

	"git-dst/flows/delegate/environment"
	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
)

// crew is a worker, or a child of one, with what it needs in order to work.
type crew struct {
	models.Binding
	depth   int // 1 for a deliverable's own
	program worker.Program
	job     worker.Job
	site    environment.Request
	spend   relay.Spend

	// take, if set, uses the report as data. An error of kind BadInput goes back to the worker.
	take func(ctx context.Context, report string) error
}

func newCrew(s *settings.Settings, b models.Binding, job worker.Job, depth int) (c *crew, err error) {
	c = &crew{Binding: b, depth: depth, job: b.Job(job)}
	if !b.Advisory() {
		c.job.HostTools = c.hostTools(s)
		c.program, err = worker.Locate(b.Runtime)
	}
	return c, err
}

// siteOn returns the environment that c needs on a tree, of which workers know some files.
func (c *crew) siteOn(tree object.ID, dir string, known view.Known) environment.Request {
	req := c.site
	req.Tree, req.Dir, req.Known = tree, dir, known
	req.ReadOnly, req.Mounts = c.job.ReadOnly, c.program.Mounts()
	return req
}

// choose settles the runtime, model and effort. None is ever replaced by another.
func (a *attempt) choose() (*crew, error) {
	planned := a.deliverable.Plan
	b, err := models.For(a.settings, planned)
	if err != nil {
		return nil, err
	}
	a.record.Runtime, a.record.Provider, a.record.Model, a.record.Effort = b.Runtime, b.Provider.Name, b.Model, b.Effort
	job := worker.Job{Brief: planned.Brief, Scope: planned.Scope, Acceptance: planned.Acceptance, Checks: planned.Checks, ReadOnly: !planned.Kind.Writes()}
	return newCrew(a.settings, b, job, 1)
}
