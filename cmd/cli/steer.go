package cli

import (
	"cmp"
	"context"
	"flag"
	"os"

	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/review"
	"git-dst/flows/run"
	"git-dst/flows/settings"
	"git-dst/flows/task"
)

// selection finds what ids name, for reading.
func (a *app) selection(ctx context.Context, ids []string) (*desk.Desk, task.Selection, error) {
	d, err := a.open(ctx)
	if err != nil {
		return nil, task.Selection{}, err
	}
	sel, err := d.Resolve(ids...)
	return d, sel, err
}

// target finds what ids name, for a change that cannot be undone.
func (a *app) target(ctx context.Context, ids []string) (*desk.Desk, task.Selection, error) {
	d, err := a.open(ctx)
	if err != nil {
		return nil, task.Selection{}, err
	}
	sel, err := d.ResolveToChange(ids...)
	return d, sel, err
}

// carryOn starts whatever a command has unblocked.
func (a *app) carryOn(d *desk.Desk, t *task.Task) error {
	started, err := run.Continue(d, t)
	if started && err == nil {
		a.notify("Work that waited for this now runs in the background; 'git dst wait " + string(t.ID) + "' follows it")
	}
	return err
}

// verdictCommand is a command that gives one kind of verdict, with an optional reason.
func verdictCommand(c command, give func(context.Context, *desk.Desk, task.Selection, task.Verdict) (*task.Task, error)) command {
	c.usage = "[-m TEXT] [ID]..."
	c.setup = func(a *app, fs *flag.FlagSet) runner {
		a.commonFlags(fs)
		var v task.Verdict
		fs.StringVar(&v.Reason, "m", "", "record `TEXT` as the reason")
		return func(ctx context.Context, args []string) error {
			d, sel, err := a.target(ctx, args)
			if err != nil {
				return err
			}
			t, err := give(ctx, d, sel, v)
			if err != nil {
				return err
			}
			return cmp.Or(a.reportTask(ctx, t), a.carryOn(d, t))
		}
	}
	return c
}

func cancelCommand() command {
	return verdictCommand(command{
		name: "cancel", summary: "End work in any state", help: "What workers wrote stays readable with 'git dst diff' for 30 days.",
	}, run.Cancel)
}

func rejectCommand() command {
	return verdictCommand(command{name: "reject", summary: "Discard a result"},
		func(_ context.Context, d *desk.Desk, sel task.Selection, v task.Verdict) (*task.Task, error) {
			return review.Reject(d, sel, v)
		})
}

func doneCommand() command {
	return verdictCommand(command{
		name: "done", summary: "Complete work that no worker did",
		help: "Deliverables that need it then start, from your files in its scope, committed or not.",
	}, func(_ context.Context, d *desk.Desk, sel task.Selection, v task.Verdict) (*task.Task, error) {
		return review.Done(d, sel, v)
	})
}

func haltCommand() command {
	return command{
		name: "halt", usage: "[ID]...", summary: "Stop work, keeping what is written, until 'resume'",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return func(ctx context.Context, args []string) error {
				d, sel, err := a.selection(ctx, args)
				if err != nil {
					return err
				}
				t, err := run.Halt(ctx, d, sel)
				if err != nil {
					return err
				}
				return a.reportTask(ctx, t)
			}
		},
	}
}

func resumeCommand() command {
	return command{
		name: "resume", usage: "[ID]...", summary: "Continue what was halted",
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			return func(ctx context.Context, args []string) error {
				_, sel, err := a.selection(ctx, args)
				if err != nil {
					return err
				}
				return l.launch(ctx, sel.Names, func(d *desk.Desk, grants task.Grants) (*task.Task, error) {
					return run.Resume(ctx, d, sel, grants)
				})
			}
		},
	}
}

func reworkCommand() command {
	return command{
		name: "rework", usage: "[ID] [FEEDBACK]", summary: "Send a result back to its worker",
		help: `
The worker continues from its last result and conversation, merged onto today's
HEAD. It is told of failed checks and conflicts. FEEDBACK may be -, for standard input.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			l := a.launchFlags(fs)
			return func(ctx context.Context, args []string) error {
				var ids []string
				if len(args) > 0 && task.LooksLikeID(args[0]) {
					ids, args = args[:1], args[1:]
				}
				_, sel, err := a.target(ctx, ids)
				if err != nil {
					return err
				}
				var v task.Verdict
				if v.Reason, err = readText(args, false); err != nil {
					return err
				}
				return l.launch(ctx, sel.Names, func(d *desk.Desk, grants task.Grants) (*task.Task, error) {
					return run.Rework(ctx, d, sel, v, grants)
				})
			}
		},
	}
}

func superviseCommand() command {
	return command{
		name: run.SuperviseCommand,
		setup: func(a *app, _ *flag.FlagSet) runner {
			return func(ctx context.Context, args []string) error {
				if len(args) != 2 {
					return fault.BadInput.Errorf("this command is for git dst itself.\nUse 'git dst run --detach'")
				}
				timeout, err := settings.ParseDuration(args[1])
				if err != nil {
					return err
				}
				d, err := a.open(ctx)
				if err != nil {
					return err
				}
				return run.Supervise(ctx, d, task.ID(args[0]), timeout, os.Stdout)
			}
		},
	}
}
