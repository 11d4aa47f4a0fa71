package cli

import (
	"cmp"
	"context"
	"flag"
	"os"

	"git-dst/flows/fault"
	"git-dst/flows/maintain"
	"git-dst/flows/repo"
	"git-dst/flows/status"
	"git-dst/flows/task/store"
)

func statusCommand() command {
	return command{
		name: "status", usage: "[--all] [ID]", summary: "List open tasks, and what each needs next",
		agents: mayRun("all"),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			all := fs.Bool("all", false, "list every task of the project, closed ones too")
			return func(ctx context.Context, args []string) error {
				if len(args) == 1 && !store.LooksLikeID(args[0]) && isDir(args[0]) {
					a.dir, args = args[0], nil
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				s, err := r.Settings(ctx, nil)
				if err != nil {
					return err
				}
				listing := struct {
					Enabled bool          `json:"enabled"`
					Tasks   []status.Task `json:"tasks"`
				}{Enabled: s.Enabled}
				var damage error
				if len(args) == 0 {
					listing.Tasks, damage = status.List(r, *all)
				} else if sel, err := r.Resolve(args...); err == nil {
					listing.Tasks = []status.Task{status.Describe(sel.Task)}
				} else {
					return err
				}
				if *all {
					defer a.page(ctx)()
				}
				return cmp.Or(a.report(ctx, listing, func() {
					if err := s.CheckEnabled(); err != nil {
						a.notify(err.Error(), fault.ActionsOf(err)...)
					}
					a.printTasks(listing.Tasks)
					if !*all && len(args) == 0 {
						a.mentionElsewhere(ctx, r)
					}
				}), damage)
			}
		},
	}
}

func (a *app) mentionElsewhere(ctx context.Context, r *repo.Repo) {
	if r.Exists() { // or else opening it has said this
		for _, offer := range maintain.Offers(ctx, r) {
			a.notify(offer.Text, offer.Actions...)
		}
	}
	if n := status.Elsewhere(r); n > 0 {
		a.notify("Other work trees have " + fault.Count(n, "open task") + "; --all lists every task")
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (a *app) printTasks(tasks []status.Task) {
	if len(tasks) == 0 {
		a.out.Printf("No tasks yet. Run 'git dst run \"BRIEF\"' to start one.\n")
	}
	for i, t := range tasks {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.printTask(t)
	}
}
