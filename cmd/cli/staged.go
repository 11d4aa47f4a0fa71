package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/flows/team"
)

// openStaged shows the staged plan of the task id, or of the latest, after the user has edited it if asked.
func (a *app) openStaged(ctx context.Context, id string, edit bool) error {
	r, sel, err := a.selection(ctx, strings.Fields(id))
	if id == "" && !edit && (fault.KindOf(err) == fault.NotFound || err == nil && !sel.Task.Staged()) {
		return fault.BadInput.Errorf("a plan file is needed, or --task for a staged plan").Next(next.Plan.On().Given("FILE"), helpOn("plan").Saying("for an example"))
	} else if err != nil {
		return err
	}
	t := sel.Task
	if edit {
		if t, err = team.Edit(ctx, r, t, runEditor); err != nil {
			return err
		}
	}
	if !t.Staged() && edit { // it is as it was when last approved
		return a.reportTask(ctx, t)
	}
	return a.reportStaged(ctx, t)
}

func runEditor(editor, file string) error {
	cmd := exec.Command("/bin/sh", "-c", editor+` "$@"`, editor, file)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// reportStaged shows a plan that waits for approval.
func (a *app) reportStaged(ctx context.Context, t *task.Task) error {
	p, err := team.Read(ctx, a.repo, t)
	if err != nil {
		return err
	}
	return a.report(ctx, p, func() { a.printProposal(p) })
}

func (a *app) printProposal(p team.Proposal) {
	a.out.Paint(terminal.Bold, "%s  %s", p.Task, terminal.Line(p.Plan.Title))
	a.out.Printf("  revision %s\n", p.Revision)
	for i, d := range p.Plan.Deliverables {
		m := p.Members[i]
		who := cmp.Or(m.Problem, runsOn(m.Provider, m.Model, string(m.Effort)), "yours")
		a.out.Paint(terminal.Bold, "\n%s", d.ID)
		a.out.Printf("  %s  %s\n", cmp.Or(d.Role, string(d.Kind)), terminal.Line(who))
		var lines []string
		label := func(name string, items []string) {
			for _, item := range items {
				lines = append(lines, fmt.Sprintf("%-9s%s", name, terminal.Line(item)))
			}
		}
		label("writes", d.Writable())
		label("includes", d.Include)
		label("needs", d.Needs)
		label("must", d.Acceptance)
		label("check", d.Checks)
		if d.Repairs > 0 {
			label("repairs", []string{"up to " + fault.Count(d.Repairs, "round")})
		}
		for line := range strings.Lines(d.Brief) { // marked, so that it cannot pass for the lines above
			lines = append(lines, "> "+strings.TrimSuffix(line, "\n"))
		}
		a.out.Indent(strings.Join(lines, "\n"))
	}
	a.out.Printf("\nCap: %s for the task, %s an attempt", p.MaxTaskCost, p.MaxCost)
	if p.MaxTokens > 0 {
		a.out.Printf("; %d tokens on models with no price", p.MaxTokens)
	}
	if p.Spent.Requests > 0 {
		a.out.Printf(". So far: %s", p.Spent)
	}
	id := string(p.Task)
	approve := next.Approve.On(id)
	if p.NeedsAccess {
		approve = approve.With(next.Write)
	}
	a.out.Printf(".\nNext: %s\n", approve.Set(next.Revision, p.Revision).Command())
	or := func(action next.Action) { a.out.Printf("  or: %s\n", action.Command()) }
	or(next.Plan.On().With(next.Edit).Set(next.Task, id))
	if p.Revisable {
		or(next.Team.On().Set(next.Task, id).Asking(next.Changes))
	}
	or(next.Discard.On(id))
}

// runsOn describes a choice of model, if there is one.
func runsOn(provider, model, effort string) string {
	if model == "" {
		return ""
	}
	return fmt.Sprintf("%s on %s, %s effort", model, provider, cmp.Or(effort, "default"))
}
