package cli

import (
	"cmp"
	"context"
	"flag"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/flows/task"
)

func (a *app) reviewer(r *repo.Repo) review.Reviewer {
	return review.Reviewer{Repo: r, Notify: a.notify}
}

// verdictFlow gives one kind of verdict.
type verdictFlow func(context.Context, review.Reviewer, task.Selection, task.Verdict) (*task.Task, error)

func (a *app) judge(ctx context.Context, ids []string, v task.Verdict, give verdictFlow) error {
	r, sel, err := a.toJudge(ctx, ids)
	if err != nil {
		return err
	}
	t, err := give(ctx, a.reviewer(r), sel, v)
	if review.Failed(err) {
		return err
	}
	return cmp.Or(a.reportTask(ctx, t), err)
}

// verdictCommand is a command that gives a verdict, with an optional reason, on one task after another.
func verdictCommand(c command, give verdictFlow, flags ...func(*flag.FlagSet, *task.Verdict)) command {
	c.usage = "[-m TEXT] [ID]..."
	c.setup = func(a *app, fs *flag.FlagSet) runner {
		a.commonFlags(fs)
		v := task.Verdict{By: coordinator.Session()}
		fs.StringVar(&v.Reason, "m", "", "record `TEXT` as the reason")
		for _, declare := range flags {
			declare(fs, &v)
		}
		return func(ctx context.Context, args []string) error {
			groups, err := a.byTask(ctx, args)
			for i := 0; err == nil && i < len(groups); i++ {
				err = a.judge(ctx, groups[i], v, give)
			}
			return err
		}
	}
	return c
}

func cancelCommand() command {
	return verdictCommand(command{
		name: "cancel", summary: "End work in any state", help: "What workers wrote stays readable with 'git dst diff' for 30 days.",
		agents: mayRun("m"),
	}, func(ctx context.Context, rv review.Reviewer, sel task.Selection, v task.Verdict) (*task.Task, error) {
		return rv.Cancel(ctx, sel, v)
	})
}

func rejectCommand() command {
	var undo bool
	return verdictCommand(command{name: "reject", agents: mayRun("m", "cause", "undo"), summary: "Turn a result down"},
		func(_ context.Context, rv review.Reviewer, sel task.Selection, v task.Verdict) (*task.Task, error) {
			if undo {
				return rv.Restore(sel)
			}
			return rv.Reject(sel, v)
		}, causeFlag, func(fs *flag.FlagSet, _ *task.Verdict) {
			fs.BoolVar(&undo, "undo", false, "take a rejection back, so that the result awaits a verdict again")
		})
}

func doneCommand() command {
	return verdictCommand(command{
		name: "done", summary: "Complete work that no worker did",
		agents: mayRun("m", "cost"),
		help:   "Deliverables that need it then start, from your files in its scope, committed or not.",
	}, func(_ context.Context, rv review.Reviewer, sel task.Selection, v task.Verdict) (*task.Task, error) {
		return rv.Done(sel, v, gate.Own)
	}, costFlag)
}
