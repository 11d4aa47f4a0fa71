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
		l.files, _ = baseline.Uncommitted(ctx, a.repo, a.settings, all)
		l.at, l.asked = time.Now(), all
	}
	return within(l.files, a.deliverable)
}

// concern is where uncommitted files matter to work: in its scope, or for a question that stands alone, anywhere.
func concern(d *task.Deliverable) scope.Scope {
	if len(d.Plan.Scope)+len(d.Plan.Needs) == 0 {
		return scope.Scope{scope.Everything}
	}
	return scope.Scope(d.Plan.Scope)
}

func concerns(t *task.Task) (all scope.Scope) {
	for _, d := range t.Deliverables {
		if d.Active() {
			all = append(all, concern(d)...)
		}
	}
	return all
}

func within(files []string, d *task.Deliverable) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !concern(d).Covers(file) })
}

// unseenNotice says which of the user's uncommitted files a baseline lacks, or returns "".
func unseenNotice(ctx context.Context, r *repo.Repo, ref string, head project.Head, b task.Baseline, uncommitted []string) string {
	if b.Tree != head.Tree { // then it may have some of them
		if work, err := r.Site().Snapshot(ctx, b.Tree, uncommitted); err == nil {
			uncommitted, _ = r.Clone.Changed(b.Tree, work)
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
		for _, notice := range a.repo.RuleNotices(ctx, a.settings.ProjectRules(), a.env.View.Withheld) {
			s.notify(notice)
		}
	}
}

// Unseen returns the notices that Options.Notify would get, for work that will run
// in the background. Whatever fails here is met again, and reported, by its attempts.
func Unseen(ctx context.Context, r *repo.Repo, t *task.Task) (notices []string) {
	head, s, err := r.HeadAndSettings(ctx, t.Grants.Flags)
	if err != nil {
		return nil
	}
	notices = r.RuleNotices(ctx, s.ProjectRules(), nil)
	all, _ := baseline.Uncommitted(ctx, r, s, concerns(t))
	for _, d := range t.Deliverables {
		inScope := within(all, d)
		if d.State != task.Waiting || len(inScope) == 0 {
			continue
		}
		if b, err := baseline.Today(ctx, r, head, s, t, d); err == nil {
			notices = append(notices, unseenNotice(ctx, r, t.Ref(d), head, b, inScope))
		}
	}
	return slices.DeleteFunc(notices, func(notice string) bool { return notice == "" })
}
