package baseline

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/project"
)

// Edits finds the user's uncommitted edits that a baseline may lack. It shares
// one 'git status' among the attempts that start together.
type Edits struct {
	mu    sync.Mutex
	at    time.Time
	asked scope.Scope
	files []string
}

// Concerning lists the uncommitted files that concern a deliverable. It serves a notice, so it never fails.
func (e *Edits) Concerning(ctx context.Context, r *repo.Repo, s *settings.Settings, t *task.Task, d *task.Deliverable) []string {
	const fresh = 5 * time.Second
	all := concerns(t)
	e.mu.Lock()
	defer e.mu.Unlock()
	if time.Since(e.at) > fresh || slices.ContainsFunc(all, func(entry string) bool { return !slices.Contains(e.asked, entry) }) {
		e.files, _ = Uncommitted(ctx, r, s, all)
		e.at, e.asked = time.Now(), all
	}
	return within(e.files, d)
}

// concern is where uncommitted files matter to a deliverable: in its scope, or for a question that stands alone, anywhere.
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

// UnseenNotice says which of the user's uncommitted files a baseline lacks, if it lacks any.
func UnseenNotice(ctx context.Context, r *repo.Repo, ref string, head project.Head, b task.Baseline, uncommitted []string) (_ next.Notice, lacks bool) {
	if b.Tree != head.Tree { // then it may have some of them
		if work, err := r.Site().Snapshot(ctx, b.Tree, uncommitted); err == nil {
			uncommitted, _ = r.Clone.Changed(b.Tree, work)
		}
	}
	if len(uncommitted) == 0 {
		return next.Notice{}, false
	}
	return next.Notice{
		Text:    fmt.Sprintf("%s will not see your uncommitted edits to %s", ref, fault.Some(uncommitted)),
		Actions: []next.Action{next.Do("--include PATH or --dirty adds them").With(next.Include)},
	}, true
}

// Unseen returns the notices that t's attempts would give about what they will not see, for a
// task that is to run in the background. Whatever fails here is met again, and reported, by its attempts.
func Unseen(ctx context.Context, r *repo.Repo, t *task.Task) (notices []next.Notice) {
	head, s, err := r.HeadAndSettings(ctx, t.Grants.Flags)
	if err != nil {
		return nil
	}
	notices = r.UnmatchedNotices(ctx, s.ProjectRules(), nil)
	all, _ := Uncommitted(ctx, r, s, concerns(t))
	for _, d := range t.Deliverables {
		inScope := within(all, d)
		if d.State != task.Waiting || len(inScope) == 0 {
			continue
		}
		b, err := Today(ctx, r, head, s, t, d)
		if err != nil {
			continue
		}
		if notice, lacks := UnseenNotice(ctx, r, t.Ref(d), head, b, inScope); lacks {
			notices = append(notices, notice)
		}
	}
	return notices
}
