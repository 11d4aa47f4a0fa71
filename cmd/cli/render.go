package cli

import (
	"context"
	"fmt"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
)

func seconds(s float64) string {
	switch {
	case s < 9.95:
		return fmt.Sprintf("%.1f s", s)
	case s < 120:
		return fmt.Sprintf("%.0f s", s)
	}
	return fmt.Sprintf("%d min %d s", int(s)/60, int(s)%60)
}

func mark(d status.Deliverable) (string, terminal.Style) {
	switch {
	case d.Label == standing.Blocked, d.Label == standing.Stale, d.Label == standing.Unsatisfied, d.State == task.Halted:
		return "!", terminal.Yellow
	case d.State == task.Failed, d.State == task.Ready && d.Checks == task.ChecksFailed:
		return "✗", terminal.Red
	case d.State == task.Ready && (d.OutOfScope > 0 || d.IgnoredCount > 0 || len(d.Placeholders) > 0 || d.ChangedNothing()):
		return "!", terminal.Yellow
	case d.State == task.Ready, d.State == task.Accepted:
		return "✓", terminal.Green
	case d.State == task.Running:
		return "▸", terminal.Cyan
	case d.State == task.Rejected, d.State == task.Cancelled:
		return "–", terminal.Dim
	}
	return "·", terminal.Plain
}

// facts is a deliverable's row after its ID.
func facts(d status.Deliverable) string {
	parts := d.Facts()
	if d.Attempts > 1 {
		parts = append(parts, fault.Count(d.Attempts, "attempt"))
	}
	if d.Attempts > 0 {
		parts = append(parts, seconds(d.Seconds))
	}
	if d.Spend.Requests > 0 {
		parts = append(parts, d.Spend.String())
	}
	if len(d.Needs) > 0 {
		parts = append(parts, "← "+fault.Some(d.Needs))
	}
	return strings.Join(parts, "  ")
}

// printRows prints a row for each deliverable, with why it stands as it does: whole if asked, else in a line.
func (a *app) printRows(rows []status.Deliverable, whole bool) {
	width := 0
	for _, d := range rows {
		width = max(width, len(d.ID))
	}
	for _, d := range rows {
		symbol, style := mark(d)
		a.out.Paint(style, "%s", symbol)
		a.out.Printf(" %-*s  %s\n", width, d.ID, facts(d))
		switch {
		case whole && d.Failure != nil && d.Label == standing.Label(d.State):
			a.out.Indent(sentence(d.Failure.Message))
		case len(d.Hints) > 0:
			a.out.Indent(sentence(next.ForShell(terminal.Line(d.Reason), d.Hints...)))
		case d.Reason != "" && d.Label != standing.Waiting:
			a.out.Indent(terminal.Line(d.Reason))
		}
		a.printIgnored(d)
	}
}

// printIgnored names the files that are kept beside d's result, and says how to read and take them.
func (a *app) printIgnored(d status.Deliverable) {
	if d.IgnoredCount == 0 || d.State == task.Rejected || d.State == task.Cancelled {
		return
	}
	a.out.Indent("Git ignores " + terminal.Line(d.SomeIgnored()) + ": kept, but not in the result that was checked.\n" +
		fmt.Sprintf("Read with 'git dst diff --ignored %s'; take with 'git dst accept --allow PATH %[1]s'.", d.ID))
}

// printNext says on standard error what to do with a task that has just run. A result is read before it is accepted.
func (a *app) printNext(t status.Task) {
	switch {
	case len(t.Actions) == 0:
	case t.Actions[0].Verb == next.Accept:
		diff := next.Diff.On(t.Actions[0].Refs...)
		if t.Actions[0].Has(next.Allow) {
			diff = diff.With(next.Ignored)
		}
		a.err.Printf("Next: %s, then %s\n", diff.Command(), t.Actions[0].Command())
	default:
		a.err.Printf("Next: %s\n", t.Actions[0].Command())
	}
}

func (a *app) printTask(t status.Task) {
	a.out.Paint(terminal.Bold, "%s  %s", t.ID, terminal.Line(t.Title))
	if len(t.Deliverables) > 1 && t.Spend.Requests > 0 {
		a.out.Printf("  %s", t.Spend)
	}
	a.out.Printf("\n")
	a.printRows(t.Deliverables, false)
	a.printSummary(t)
	if t.Next != "" {
		a.out.Printf("Next: %s\n", t.Next)
	}
}

// printSummary prints the recorded facts of a task that has closed.
func (a *app) printSummary(t status.Task) {
	if t.Closed.IsZero() {
		return
	}
	var parts []string
	for _, fact := range []struct {
		n    int
		text string
	}{
		{t.Summary.Accepted, fault.Count(t.Summary.Accepted, "worker result") + " accepted"},
		{t.Summary.Reworks, fault.Count(t.Summary.Reworks, "rework")},
		{t.Summary.Failures, fault.Count(t.Summary.Failures, "failed attempt")},
		{t.Summary.Rejected, fmt.Sprint(t.Summary.Rejected, " rejected")},
		{t.Summary.Cancelled, fmt.Sprint(t.Summary.Cancelled, " cancelled")},
		{t.Summary.Coordinator, fmt.Sprint(t.Summary.Coordinator, " done by you or your agent")},
		{t.Summary.Native, fmt.Sprint(t.Summary.Native, " done by native agents")},
		{t.Spend.Requests, "workers: " + t.Spend.String()},
	} {
		if fact.n > 0 {
			parts = append(parts, fact.text)
		}
	}
	if len(parts) > 0 {
		a.out.Printf("%s is closed: %s.\n", t.ID, strings.Join(parts, ", "))
	}
}

// printOutcome prints what a person wants to see when one deliverable has run.
func (a *app) printOutcome(d status.Detail) {
	if d.Report != "" {
		a.out.Printf("%s\n\n", strings.TrimRight(d.Report, "\n"))
	}
	if d.Checks == task.ChecksFailed {
		const shownLines = 30
		lines := strings.Split(strings.TrimRight(d.CheckOutput, "\n"), "\n")
		a.out.Indent(strings.Join(lines[max(0, len(lines)-shownLines):], "\n"))
		a.out.Printf("\n")
	}
	a.printDropped(d)
}

func (a *app) printDropped(d status.Detail) {
	if d.Attempt == nil {
		return
	}
	for _, dropped := range d.Attempt.Dropped {
		a.out.Paint(terminal.Yellow, "left out of the result: %s (%s)\n", terminal.Line(dropped.Path), dropped.Reason)
	}
}

// reportTask shows a task after a command changed it.
func (a *app) reportTask(ctx context.Context, t *task.Task) error {
	described := status.Describe(t)
	return a.report(ctx, described, func() { a.printTask(described) })
}
