package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

func showCommand() command {
	return command{
		name: "show", usage: "[ID]...", summary: "Show a deliverable's brief, files, report, checks and cost",
		agents: mayRunWithAnyFlag(),
		help:   "The output of checks that passed is left out, except with --json.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return a.selected(func(ctx context.Context, r *repo.Repo, sel task.Selection) error {
				details, err := status.Details(r, sel)
				if err != nil {
					return err
				}
				defer a.page(ctx)()
				return a.report(ctx, details, func() {
					for i, detail := range details {
						if i > 0 {
							a.out.Printf("\n")
						}
						a.printDetail(detail)
					}
				})
			})
		},
	}
}

func (a *app) section(title, text string) {
	if strings.TrimSpace(text) != "" {
		a.out.Paint(terminal.Bold, "\n%s\n", title)
		a.out.Indent(text)
	}
}

func (a *app) printDetail(d status.Detail) {
	a.printRows([]status.Deliverable{d.Deliverable}, true)
	a.printDropped(d)
	a.section("Role", d.Plan.Role)
	a.section("Brief", d.Plan.Brief)
	a.section("Scope", strings.Join(d.Plan.Scope, "\n"))
	a.section("Criteria", strings.Join(d.Plan.Acceptance, "\n"))
	var files, findings, history strings.Builder
	for _, f := range d.Files {
		fmt.Fprintf(&files, "%-9s%s", f.Change, terminal.Line(f.Path))
		if f.OutOfScope {
			files.WriteString("  (outside the scope)")
		}
		files.WriteString("\n")
	}
	for _, file := range d.IgnoredPaths {
		fmt.Fprintf(&files, "%-9s%s  (kept beside the result)\n", "ignored", terminal.Line(file))
	}
	if d.Attempt != nil && d.Attempt.IgnoredTree == "" { // some records have only the names
		for _, file := range d.Attempt.IgnoredNames {
			fmt.Fprintf(&files, "%-9s%s  (left out, and not kept)\n", "ignored", terminal.Line(file))
		}
	}
	a.section("Files", files.String())
	a.section("Masked", maskedText(d))
	a.section("Report", d.Report)
	for _, f := range d.Findings {
		findings.WriteString(terminal.Line(f.String()) + "\n")
	}
	a.section("Findings", findings.String())
	a.section("Checks", checksText(d))
	a.section("Checks that were replaced", strings.Join(d.FormerChecks, "\n"))
	if d.Routing != nil {
		a.section("Routing", d.Routing.String())
	}
	for n := range len(d.History) + 1 {
		if n > 0 {
			history.WriteString(attemptLines(d.History[n-1]))
		}
		for _, v := range d.Verdicts {
			if v.Attempt == n {
				history.WriteString(verdictLine(v))
			}
		}
	}
	a.section("History", history.String())
	if d.Next != "" {
		a.out.Printf("\nNext: %s\n", d.Next)
	}
}

// maskedText lists the credentials that the provider was not shown.
func maskedText(d status.Detail) string {
	if d.Attempt == nil || len(d.Attempt.Masked) == 0 {
		return ""
	}
	var b strings.Builder
	for _, m := range d.Attempt.Masked {
		fmt.Fprintf(&b, "%s in %s\n", m.Kind, cmp.Or(terminal.Line(m.File), "the brief, a dependency or a command's output"))
	}
	return b.String() + "To let the provider see a file's: git dst config set --project expose FILE\n"
}

// checksText is the checks' output, or if they passed just their commands.
func checksText(d status.Detail) string {
	if d.Attempt == nil || d.Attempt.Checks.Outcome() != task.ChecksPassed {
		return d.CheckOutput
	}
	var b strings.Builder
	for _, run := range d.Attempt.Checks.Runs {
		fmt.Fprintf(&b, "passed in %s: %s\n", seconds(run.Seconds), terminal.Line(run.Command))
	}
	return b.String()
}

func attemptLines(a *task.Attempt) string {
	var b strings.Builder
	fmt.Fprintf(&b, "attempt %d, %s", a.N, a.Started.Local().Format("2006-01-02 15:04"))
	if a.Model != "" {
		fmt.Fprintf(&b, ": %s on %s", a.Model, a.Provider)
	}
	if a.Runtime != "" {
		fmt.Fprintf(&b, ", %s runtime", a.Runtime)
	}
	if a.Effort != "" {
		fmt.Fprintf(&b, ", %s effort", a.Effort)
	}
	b.WriteString("\n")
	if u := a.Spend.Usage; a.Spend.Requests > 0 {
		fmt.Fprintf(&b, "  %s, %s; tokens: %d input, %d cached, %d output\n", status.Spend{Spend: a.Spend}, fault.Count(a.Spend.Requests, "request"), u.Input, u.Cached, u.Output)
	}
	for _, c := range a.Children {
		fmt.Fprintf(&b, "  of which %s at depth %d: %s, %s\n", c.Role, c.Depth, runsOn(c.Provider, c.Model, string(c.Effort)), status.Spend{Spend: c.Spend})
	}
	if a.Result != "" {
		fmt.Fprintf(&b, "  result %.12s, from your commit %.12s\n", a.Result, a.Baseline.Source)
	}
	if len(a.Baseline.Pending) > 0 {
		fmt.Fprintf(&b, "  with the accepted results %s\n", fault.Some(a.Baseline.Pending))
	}
	if len(a.Baseline.Prepared) > 0 {
		fmt.Fprintf(&b, "  with your prepared files %s\n", terminal.Line(fault.Some(a.Baseline.Prepared)))
	}
	if a.Failure != nil {
		fmt.Fprintf(&b, "  stopped in %s: %s\n", a.Failure.Stage, a.Failure.Problem)
	}
	return b.String()
}

func verdictLine(v task.Verdict) string {
	line := string(v.Event)
	if len(v.Overrides) > 0 {
		line += ", overriding " + strings.Join(v.Overrides, ", ")
	}
	if v.Cause != "" {
		line += ", caused by the " + string(v.Cause)
	}
	if v.Cost != nil {
		line += ", for " + v.Cost.Exact()
	}
	if v.Reason != "" {
		line += ": " + v.Reason
	}
	return terminal.Line(line) + "\n"
}
