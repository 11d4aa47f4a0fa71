package gate

import (
	"slices"
	"time"

	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/routing"
)

// deliverable is a deliverable with its task.
type deliverable struct {
	*task.Deliverable
	task *task.Task
}

func (d deliverable) ref() string { return d.task.Ref(d.Deliverable) }

func (d deliverable) native() bool { return d.Executor == routing.NativeAgent }

// judged is when d got its latest verdict.
func (d deliverable) judged() time.Time { return d.Verdicts[len(d.Verdicts)-1].At }

// pending reports whether a worker has d, or its result awaits a verdict.
func (d deliverable) pending() bool { return d.ByWorker() && d.Open() }

// withCoordinator reports whether the coordinator's side may work on d now. What a worker
// failed at passes to it once it is rejected.
func (d deliverable) withCoordinator() bool {
	if d.ByWorker() {
		return d.State == task.Rejected
	}
	return d.Open() || d.DoneByHand() && d.task.Closed.IsZero()
}

// mayWork reports whether d is open to the caller. A subagent has only what was dispatched.
func (d deliverable) mayWork(subagent bool) bool {
	return d.withCoordinator() && (!subagent || d.Open() && len(d.Dispatches) > 0)
}

func (d deliverable) overlaps(path string) bool {
	_, ok := slices.Concat(d.Plan.Writable(), scope.Scope(d.Plan.DecisionArtifacts), d.Integrated).Overlap(scope.Scope{path})
	return ok
}

func (d deliverable) yieldsTo(owner deliverable) bool {
	if d.In(task.Planned, task.Waiting) {
		return slices.Contains(d.task.Needs(d.Deliverable), owner.Deliverable)
	}
	return d.task == owner.task && owner.Plan.Kind.Protected() && !d.In(task.Queued, task.Running) && slices.Contains(owner.Plan.IntegrationOf, d.Name)
}
