package cli

import (
	"context"
	"flag"
	"io"
	"os"
	"path/filepath"

	"git-dst/flows/coordinator"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
)

func planCommand() command {
	return command{
		name: "plan", usage: "[--task ID] [FILE | --edit]", summary: "Register a plan without starting it; read or edit a staged one",
		agents: mayRun("task", "edit"),
		help: `
FILE is TOML or JSON, or - for standard input. Registering the same file again
revises its open task: that may add work, and cannot alter what has started.

  title = "Parser"

  [[deliverables]]
  id = "lexer"
  brief = "Write a lexer for the grammar in docs/grammar.md"
  scope = ["lexer/"]            # paths it may change; with none, it only reports
  checks = ["go test ./lexer"]

  [[deliverables]]
  id = "parser"
  brief = "Write the parser"
  scope = ["parser/"]
  needs = ["lexer"]             # starts from that result

With approval = true at the top, the plan is staged: nothing of it runs until
'git dst approve'. Without FILE, the staged plan is shown, or edited.

Other fields: kind, executor, acceptance, effort, include, dependencies, role, model, repairs,
features, retention, sensitive, decision_artifacts, integration_of, write_scope,
delegation_reason and native_exception. See docs/plans.md.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			id := fs.String("task", "", "revise the task `ID`")
			edit := fs.Bool("edit", false, "change the staged plan in Git's editor")
			return func(ctx context.Context, args []string) error {
				if len(args) == 0 {
					return a.openStaged(ctx, *id, *edit)
				}
				if len(args) != 1 || *edit {
					return fault.BadInput.Errorf("give one plan file, or --edit").Next(helpOn(fs.Name()))
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				sub, err := a.readPlan(ctx, r, args[0], *id)
				if err != nil {
					return err
				}
				t, err := intake.Register(ctx, r, sub)
				if err != nil {
					return err
				}
				a.advise(t)
				if t.Staged() {
					return a.reportStaged(ctx, t)
				}
				return a.reportTask(ctx, t)
			}
		},
	}
}

// readPlan reads a plan, which revises the task id if one is given.
func (a *app) readPlan(ctx context.Context, r *repo.Repo, file, id string) (sub intake.Submission, err error) {
	if id != "" {
		sel, err := r.Resolve(id)
		if err != nil {
			return sub, err
		}
		sub.Revises = sel.Task.ID
	}
	var in io.ReadCloser
	if file == "-" {
		in = a.stdin(ctx)
	} else if in, err = os.Open(file); err != nil {
		return sub, fault.NotFound.Errorf("read the plan: %w", err)
	} else if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() { // a pipe's name says nothing of its plan
		sub.PlanFile, _ = filepath.Abs(file)
	}
	defer in.Close()
	sub.Session = coordinator.Session()
	sub.Plan, err = plan.ReadFrom(in, sub.Session)
	return sub, err
}

// advise passes on what routing has against a plan that was just registered.
func (a *app) advise(t *task.Task) {
	for _, advice := range t.Advice {
		a.notify(advice)
	}
}
