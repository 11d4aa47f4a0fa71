package cli

import (
	"cmp"
	"context"
	"flag"
	"slices"
	"strconv"
	"time"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/maintain"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

// launcher has the flags and the steps that all commands share that start workers.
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

// launch calls ask, which asks for work, and then gets the named deliverables, or all, done.
func (l *launcher) launch(ctx context.Context, names []string, ask func(*repo.Repo, task.Grants) (*task.Task, error)) error {
	r, err := l.open(ctx)
	if err != nil {
		return err
	}
	include, err := r.Relative(*l.include)
	if err != nil {
		return err
	}
	options := supervisor.Options{Timeout: *l.timeout, Notify: l.notify, Names: names}
	if l.noWait {
		if options.Ticket, err = supervisor.Reserve(ctx, r, l.flags); err != nil {
			return err
		}
		defer options.Ticket.Leave()
	}
	if !l.detach {
		defer supervisor.Prefetch(ctx, r, l.flags)()
	}
	t, err := ask(r, task.Grants{Flags: l.flags, Include: include})
	if err != nil {
		return err
	}
	l.advise(t)
	if l.detach {
		return l.launchDetached(ctx, r, t, names)
	}
	defer maintain.Tidy(r)
	stop := l.showProgress(r, t.ID)
	t, driveErr := supervisor.Drive(ctx, r, t.ID, options)
	stop()
	if t == nil {
		return driveErr
	}
	return l.reportRun(context.WithoutCancel(ctx), r, t, names, driveErr)
}

func (l *launcher) launchDetached(ctx context.Context, r *repo.Repo, t *task.Task, names []string) error {
	for _, notice := range baseline.Unseen(ctx, r, t) {
		l.notify(notice)
	}
	if err := supervisor.Detach(r, t.ID, *l.timeout, names...); err != nil {
		return err
	}
	return l.report(ctx, status.Describe(t), func() {
		l.out.Printf("%s\n", t.ID)
		l.notify("It runs in the background. Next: git dst wait " + string(t.ID))
	})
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
		if !slices.ContainsFunc(outcome.Deliverables, func(d status.Deliverable) bool { return d.Failure != nil && d.Failure.Message == cause.Error() }) {
			a.notify("git dst: " + cause.Error())
		}
		return statusOf(fault.KindOf(cause))
	}
	return cmp.Or(err, statusOf(outcome.Trouble(names...)))
}
