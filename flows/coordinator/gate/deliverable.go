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

func (p deliverable) ref() string { return p.task.Ref(p.Deliverable) }

func (p deliverable) native() bool { return p.Executor == routing.NativeAgent }

// judged is when p got its latest verdict.
func (p deliverable) judged() time.Time { return p.Verdicts[len(p.Verdicts)-1].At }

// pending reports whether a worker has p, or its result awaits a verdict.
func (p deliverable) pending() bool { return p.ByWorker() && p.Open() }

// ours reports whether the coordinator's side may work on p now. What a worker
// failed at passes to it once it is rejected.
func (p deliverable) ours() bool {
	if p.ByWorker() {
		return p.State == task.Rejected
	}
	return p.Open() || p.DoneByHand() && p.task.Closed.IsZero()
}

// mayWork reports whether p is open to the caller. A subagent has only what was dispatched.
func (p deliverable) mayWork(subagent bool) bool {
	return p.ours() && (!subagent || p.Open() && len(p.Dispatches) > 0)
}

func (p deliverable) overlaps(path string) bool {
	_, ok := slices.Concat(p.Plan.Writable(), scope.Scope(p.Plan.DecisionArtifacts), p.Integrated).Overlap(scope.Scope{path})
	return ok
}

func (p deliverable) yieldsTo(owner deliverable) bool {
	if p.In(task.Planned, task.Waiting) {
		return slices.Contains(p.task.Needs(p.Deliverable), owner.Deliverable)
	}
	return p.task == owner.task && owner.Plan.Kind.Protected() && !p.In(task.Queued, task.Running) && slices.Contains(owner.Plan.IntegrationOf, p.Name)
}
