package cli

import (
	"cmp"
	"context"
	"flag"
	"slices"
	"strconv"
	"time"

	"git-dst/flows/delegate"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

// launcher has the flags of every command that starts workers.
type launcher struct {
	*app
	flags          settings.Flags
	include        *[]string
	timeout        *time.Duration
	detach, noWait bool
}

func (a *app) launchFlags(fs *flag.FlagSet) *launcher {
	a.commonFlags(fs)
	l := &launcher{app: a, flags: allSettingFlags(fs)}
	switchFlag(fs, "w", "let workers write: --access full-access; -w=false is read-only", func(on bool) {
		access := settings.ReadOnly
		if on {
			access = settings.FullAccess
		}
		l.flags["access"] = string(access)
	})
	switchFlag(fs, "dirty", "include all uncommitted files that are not ignored; --dirty=false does not", func(on bool) {
		l.flags["dirty"] = strconv.FormatBool(on)
	})
	l.include = listFlag(fs, "include", "include the uncommitted files at `PATH`")
	l.timeout = durationFlag(fs, "timeout", "halt after `TIME`, queue time included")
	fs.BoolVar(&l.detach, "detach", false, "run in the background; see 'git dst wait'")
	fs.BoolVar(&l.noWait, "no-wait", false, "exit 75 if no slot is free")
	return l
}

// launch has the named deliverables, or all, of the task that ask returns done as the flags say, and reports on them.
func (l *launcher) launch(ctx context.Context, names []string, ask delegate.Ask) error {
	r, err := l.open(ctx)
	if err != nil {
		return err
	}
	include, err := r.Relative(*l.include)
	if err != nil {
		return err
	}
	t, err := delegate.Run(ctx, r, ask, delegate.Options{
		Grants: task.Grants{Flags: l.flags, Include: include}, Names: names, Timeout: *l.timeout, Detach: l.detach, NoWait: l.noWait,
		Notify: l.notify, Watch: func(id task.ID) func() { return l.showProgress(r, id) },
	})
	switch {
	case t == nil:
		return err
	case l.detach:
		return l.report(ctx, status.Describe(t), func() {
			l.out.Printf("%s\n", t.ID)
			l.notify("It runs in the background. Next: " + next.Wait.On(string(t.ID)).Command())
		})
	}
	return l.reportRun(context.WithoutCancel(ctx), r, t, names, err)
}

// reportRun shows how the work came out, and exits accordingly.
func (a *app) reportRun(ctx context.Context, r *repo.Repo, t *task.Task, names []string, cause error) error {
	if t.Staged() && cause == nil && status.Describe(t).Trouble() == "" {
		return a.reportStaged(ctx, t)
	}
	outcome := struct {
		status.Task
		Report string `json:"report,omitempty"` // if one deliverable ran
	}{Task: status.Describe(t)}
	var only *status.Detail
	if sel := (task.Selection{Task: t, Names: names}); len(sel.Deliverables(t)) == 1 {
		details, err := status.Details(r, sel)
		if err != nil {
			return err
		}
		only, outcome.Report = &details[0], details[0].Report
	}
	err := a.report(ctx, outcome, func() {
		if only != nil {
			a.printOutcome(*only)
		}
		a.printRows(outcome.Deliverables, true)
		a.printNext(outcome.Task)
	})
	if cause != nil && !fault.KindOf(cause).Stopped() {
		return cause
	}
	if cause != nil {
		if !slices.ContainsFunc(outcome.Deliverables, func(d status.Deliverable) bool { return d.Failure != nil && d.Failure.Problem == cause.Error() }) {
			a.notify("git dst: " + cause.Error())
		}
		return statusOf(fault.KindOf(cause))
	}
	return cmp.Or(err, statusOf(outcome.Trouble(names...)))
}
