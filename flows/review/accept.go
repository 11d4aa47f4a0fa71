package review

import (
	"cmp"
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// Options are the choices of whoever accepts. Each override that is used is recorded.
type Options struct {
	Commit  bool   `json:"commit,omitempty"`  // one commit for each result
	Message string `json:"message,omitempty"` // in place of the deliverable's title

	Conflicts  bool     `json:"conflicts,omitempty"`    // write conflict markers
	Failed     bool     `json:"failed,omitempty"`       // take failed checks, and results that are unfinished or stale
	OutOfScope bool     `json:"out_of_scope,omitempty"` // take writes outside the scope
	Allow      []string `json:"allow,omitempty"`        // files to take, be they guarded, outside the scope or ignored; see also hazard.ordinary
	Ignored    bool     `json:"ignored,omitempty"`      // take the ignored files in the scope

	By string `json:"-"` // the agent's session; empty for a person
}

// Acceptance is what Accept did.
type Acceptance struct {
	Task      *task.Task `json:"-"`
	Landed    []Landed   `json:"accepted"`
	Branch    string     `json:"branch,omitempty"`    // that got any commits; HEAD if it is detached
	Skipped   []string   `json:"skipped,omitempty"`   // deliverables that are open and were not ready
	Conflicts []string   `json:"conflicts,omitempty"` // files that now have markers, or if binary were left alone
	Kept      []string   `json:"kept,omitempty"`      // new files, each with a version that was saved in the meantime
}

// Warnings says what is left for the user to see to. File names in them are a worker's text.
func (a *Acceptance) Warnings() (warnings []string) {
	for _, list := range []struct {
		text  string
		items []string
	}{
		{"Resolve the conflicts in ", a.Conflicts}, {keptSaves, a.Kept}, {"Not ready: ", a.Skipped},
	} {
		if len(list.items) > 0 {
			warnings = append(warnings, list.text+fault.Some(list.items))
		}
	}
	for _, l := range a.Landed {
		if l.Amendment != nil && l.Commit == "" {
			warnings = append(warnings, "Git ignores "+fault.Some(l.Amendment.Taken)+": taken, but 'git add -A' leaves that out; use 'git add -f'")
		}
		if result := a.Task.Get(l.Name).Attempts[l.Attempt-1]; result.IgnoredCount > 0 {
			warnings = append(warnings, "Git ignores "+result.SomeIgnored()+": not taken, and still kept with "+l.Ref())
		}
	}
	return warnings
}

// Landed is one accepted result.
type Landed struct {
	Task      task.ID      `json:"task"`
	Name      string       `json:"name"`
	Attempt   int          `json:"attempt"`
	Base      object.ID    `json:"base"`   // its baseline's tree
	Result    object.ID    `json:"result"` // its tree, as the project's Git converted it
	Head      object.ID    `json:"head"`   // HEAD's tree beforehand
	Files     []string     `json:"files"`
	FileCount int          `json:"file_count"`       // as Git counts them: a file that moved is in Files twice
	Checks    *task.Checks `json:"checks,omitempty"` // on the tree that was landed, if they ran on it
	Verdict   task.Verdict `json:"verdict"`
	Commit    object.ID    `json:"commit,omitempty"` // in the project, if one was made
	Again     bool         `json:"again,omitempty"`  // it was accepted before: it gets new receipts, and no new verdict

	Amendment *Amendment `json:"ignored,omitempty"`
}

// Ref is TASK/NAME.
func (l Landed) Ref() string { return string(l.Task) + "/" + l.Name }

// incoming is a result on its way in.
type incoming struct {
	Landed
	deliverable *task.Deliverable
	result      *task.Attempt
	toCommit    object.ID // the tree to commit for it; none if it adds nothing to HEAD

	// Of one that was accepted before:
	awaited     bool      // it and its receipts still await a commit
	missing     bool      // the work tree lacks some of it
	pendingBase object.ID // the tree that its uncommitted part is a change to
}

func (in *incoming) override(what string) {
	if !slices.Contains(in.Verdict.Overrides, what) {
		in.Verdict.Overrides = append(in.Verdict.Overrides, what)
	}
}

// accepter is one call of Accept.
type accepter struct {
	Options
	notify   next.Notify
	repo     *repo.Repo
	task     *task.Task
	head     project.Head
	settings *settings.Settings
	incoming []*incoming // in dependency order
	done     Acceptance
}

// refs names the results that are being accepted.
func (a *accepter) refs() (refs []string) {
	for _, in := range a.incoming {
		refs = append(refs, in.Ref())
	}
	return refs
}

// Accept merges the selected results into the work tree as one step, keeping
// the user's own work. If it refuses, nothing has changed.
func (rv Reviewer) Accept(ctx context.Context, sel task.Selection, o Options) (*Acceptance, error) {
	done, err := rv.acceptLocked(ctx, sel, o)
	if done == nil || done.Task == nil {
		return nil, err
	}
	// The verdicts stand even if a commit failed, so what they unblock starts either way.
	startErr := rv.start(done.Task)
	return done, cmp.Or(err, startErr)
}

// acceptLocked holds the lock on the work tree, which starting work must not wait for.
func (rv Reviewer) acceptLocked(ctx context.Context, sel task.Selection, o Options) (*Acceptance, error) {
	r := rv.Repo
	if err := r.CheckOwns(sel.Task); err != nil {
		return nil, err
	}
	if err := r.CheckIdle(); err != nil {
		return nil, err
	}
	unlock, err := r.Site().Lock(true)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := finishInterrupted(ctx, r, rv.notify); err != nil {
		return nil, err
	}
	a := &accepter{Options: o, notify: rv.notify, repo: r}
	if a.task, err = store.Current(r.Ledger, sel.Task.ID); err != nil {
		return nil, err
	}
	if a.head, a.settings, err = r.HeadAndSettings(ctx, a.task.GrantsFor(sel.Deliverables(a.task)...).Flags); err != nil {
		return nil, err
	}
	if err := a.choose(ctx, sel); err != nil {
		return nil, err
	}
	today, combined, err := a.combine(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.planCommits(ctx); err != nil {
		return nil, err
	}
	if err := a.dropPresent(); err != nil {
		return nil, err
	}
	// Planned once before the checks, to refuse early, and again after, as they may take long.
	plan, err := a.planLanding(ctx, today.Tree, combined)
	if err != nil {
		return nil, err
	}
	if ran, err := a.check(ctx, today, combined); err != nil {
		return nil, err
	} else if ran {
		if plan, err = a.planLanding(ctx, today.Tree, combined); err != nil {
			return nil, err
		}
	}
	return &a.done, a.land(ctx, plan)
}
