package supervisor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/project"
)

// editList shares one 'git status' among the attempts that start together.
type editList struct {
	mu    sync.Mutex
	at    time.Time
	asked scope.Scope
	files []string
}

// concerning lists the user's uncommitted files that concern an attempt. It serves a notice, so it never fails.
func (l *editList) concerning(ctx context.Context, a *attempt) []string {
	const fresh = 5 * time.Second
	all := concerns(a.task)
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.at) > fresh || slices.ContainsFunc(all, func(entry string) bool { return !slices.Contains(l.asked, entry) }) {
		l.files, _ = baseline.Uncommitted(ctx, a.desk, a.settings, all)
		l.at, l.asked = time.Now(), all
	}
	return within(l.files, a.work)
}

// concern is where uncommitted files matter to work: in its scope, or for a question that stands alone, anywhere.
func concern(work *task.Deliverable) scope.Scope {
	if len(work.Plan.Scope)+len(work.Plan.Needs) == 0 {
		return scope.Scope{scope.Everything}
	}
	return scope.Scope(work.Plan.Scope)
}

func concerns(t *task.Task) (all scope.Scope) {
	for _, work := range t.Deliverables {
		if work.Active() {
			all = append(all, concern(work)...)
		}
	}
	return all
}

func within(files []string, work *task.Deliverable) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !concern(work).Covers(file) })
}

// unseenNotice says which of the user's uncommitted files a baseline lacks, or returns "".
func unseenNotice(ctx context.Context, d *repo.Desk, ref string, head project.Head, b task.Baseline, uncommitted []string) string {
	if b.Tree != head.Tree { // then it may have some of them
		if work, err := d.Site().Snapshot(ctx, b.Tree, uncommitted); err == nil {
			uncommitted, _ = d.Clone.Changed(b.Tree, work)
		}
	}
	if len(uncommitted) == 0 {
		return ""
	}
	return fmt.Sprintf("%s will not see your uncommitted edits to %s. --include PATH or --dirty adds them.", ref, fault.Some(uncommitted))
}

// rulesChecked is the key under which a supervisor remembers that it has looked at the withhold rules.
type rulesChecked struct{}

// warnOfRules names the withhold rules that match nothing, once for all attempts.
func (s *supervisor) warnOfRules(ctx context.Context, a *attempt) {
	if _, done := s.said.LoadOrStore(rulesChecked{}, true); !done {
		for _, notice := range a.desk.RuleNotices(ctx, a.settings.ProjectRules(), a.rig.View.Withheld) {
			s.notify(notice)
		}
	}
}

// Unseen returns the notices that Options.Notify would get, for work that will run
// in the background. Whatever fails here is met again, and reported, by its attempts.
func Unseen(ctx context.Context, d *repo.Desk, t *task.Task) (notices []string) {
	head, s, err := d.Now(ctx, t.Grants.Flags)
	if err != nil {
		return nil
	}
	notices = d.RuleNotices(ctx, s.ProjectRules(), nil)
	all, _ := baseline.Uncommitted(ctx, d, s, concerns(t))
	for _, work := range t.Deliverables {
		inScope := within(all, work)
		if work.State != task.Waiting || len(inScope) == 0 {
			continue
		}
		if b, err := baseline.Today(ctx, d, head, s, t, work); err == nil {
			notices = append(notices, unseenNotice(ctx, d, t.Ref(work), head, b, inScope))
		}
	}
	return slices.DeleteFunc(notices, func(notice string) bool { return notice == "" })
}
