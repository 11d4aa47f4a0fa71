package attempt

import (
	"context"

	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/view"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
)

// roleRun is one role at work in an attempt: the deliverable's worker, or a child that it has called on.
type roleRun struct {
	models.Binding
	depth   int // 1 for the deliverable's own worker
	program worker.Program
	job     worker.Job
	known   view.Known  // at the start of the attempt
	take    reportTaker // optional

	spend  relay.Spend  // its own, without its children's
	review *task.Review // what take returned
}

// reportTaker uses a report as data, and returns the verdict if it is a review.
// An error of kind BadInput goes back to the worker, to be corrected.
type reportTaker func(ctx context.Context, report string) (*task.Review, error)

func newRoleRun(s *settings.Settings, b models.Binding, job worker.Job, depth int) (role *roleRun, err error) {
	role = &roleRun{Binding: b, depth: depth, job: b.Job(job)}
	if !b.Advisory() {
		role.job.HostTools = role.hostTools(s)
		role.program, err = worker.Locate(b.Runtime)
	}
	return role, err
}
