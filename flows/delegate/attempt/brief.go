package attempt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/isolate/secret"
	"git-dst/isolate/worker"
	"git-dst/isolate/worker/tool"
)

// How much of other text goes into a brief.
const (
	maxReportsBytes = 64 << 10
	maxOutputBytes  = 8 << 10
)

// plannedJob is the deliverable's plan, as a worker's job.
func (a *attempt) plannedJob() worker.Job {
	planned := a.deliverable.Plan
	return worker.Job{Brief: planned.Brief, Scope: planned.Scope, Acceptance: planned.Acceptance, Checks: planned.Checks, ReadOnly: !planned.Kind.Writes()}
}

// brief returns job with all that the deliverable's needs and earlier attempts have for its worker.
func (a *attempt) brief(ctx context.Context, job worker.Job, from start) (worker.Job, error) {
	planned := a.deliverable.Plan
	for _, name := range planned.Needs {
		report, err := reportOf(a.repo, a.task, a.task.Get(name))
		if err != nil {
			return job, err
		}
		if report != "" {
			job.Context += fmt.Sprintf("Report on %s, which this builds on:\n%s\n\n", name, quote(tool.Clip(report, maxReportsBytes/len(planned.Needs))))
		}
	}
	switch {
	case planned.Plans():
		job.Context = a.planning()
	case planned.Reviews():
		evidence, err := a.evidence(ctx, from.baseline.Known, job.Limits.Context)
		if err != nil {
			return job, err
		}
		job.Context += evidence
	}
	job.Feedback = a.deliverable.Feedback
	if last := a.deliverable.Result(); last != nil {
		return a.continuing(job, last, from)
	}
	return job, nil
}

// reportTaker returns what uses the worker's report as data, or nil if the report is only to be read.
func (a *attempt) reportTaker() reportTaker {
	switch planned := a.deliverable.Plan; {
	case planned.Plans():
		return func(ctx context.Context, report string) (*task.Review, error) { return nil, a.takePlan(ctx, report) }
	case planned.Reviews():
		return a.readReview
	}
	return nil
}

// describeLayout tells a worker which of the project's files are not what they seem.
func describeLayout(layout environment.Layout) (text string) {
	if len(layout.Withheld) > 0 {
		text += "\nThese tracked files are withheld from you; do not create them: " + fault.Some(layout.Withheld) + ".\n"
	}
	if len(layout.Pointers) > 0 {
		text += "\nThese are Git LFS pointers, whose content is not available; leave them as they are: " + fault.Some(layout.Pointers) + ".\n"
	}
	return text
}

// continuing returns job with the conversation of the last attempt, and with what has become of its result.
func (a *attempt) continuing(job worker.Job, last *task.Attempt, from start) (worker.Job, error) {
	written, err := baseline.Written(a.repo, last)
	if err != nil {
		return job, err
	}
	// An attempt that crashed left no conversation, so an earlier one's is continued.
	for n := last.N; n > 0 && len(job.Conversation) == 0; n-- {
		if a.withholdsMoreThan(a.deliverable.Attempts[n-1]) {
			break
		}
		if job.Conversation, err = transcript.Stored(a.repo, task.Path(a.task.ID, a.deliverable.Name, n), transcript.Conversation); err != nil {
			return job, err
		}
	}
	goOn := "Continue from where you stopped, and finish the task."
	if last.Review != nil {
		goOn = "Review the work again, as it is now."
	}
	notes := []string{cmp.Or(job.Feedback, goOn)}
	for _, f := range a.task.Findings(a.deliverable) {
		notes = append(notes, "A reviewer found this in your last result; fix it, or say why not:\n"+quote(f.String()))
	}
	if len(job.Conversation) == 0 && len(written) > 0 {
		notes = append(notes, "An earlier attempt has already changed "+fault.Some(written)+".")
	}
	if from.leftovers.ignored.IgnoredCount > 0 {
		notes = append(notes, "The project's ignore rules match "+from.leftovers.ignored.SomeIgnored()+". Such files are still here, but are no part of your result, and the checks run without them.")
	}
	if len(last.Placeholders) > 0 {
		notes = append(notes, "Remove the "+secret.PlaceholderPrefix+"… placeholders from "+fault.Some(last.Placeholders)+": one is valid only in the file that it came from.")
	}
	if last.Baseline.Tree != from.baseline.Tree {
		notes = append(notes, "The project has changed since, and your work was merged with it; read files again before you edit them.")
	}
	if conflicts := slices.Sorted(maps.Keys(from.conflicts)); len(conflicts) > 0 {
		notes = append(notes, "Resolve the conflicts in "+strings.Join(conflicts, ", ")+". In markers, 'yours' is the project's side and 'worker' is your earlier work; "+
			"a file with none is binary or was deleted on one side, and needs your change again.")
	}
	if last.Checks.Outcome() == task.ChecksFailed {
		output, err := a.checkOutput(a.deliverable, last)
		if err != nil {
			return job, err
		}
		notes = append(notes, "The checks failed on your last result:\n"+output)
	}
	job.Feedback = strings.Join(notes, "\n\n")
	return job, nil
}

// withholdsMoreThan reports whether what an earlier attempt left may quote a file that is withheld from this one.
func (a *attempt) withholdsMoreThan(earlier *task.Attempt) bool {
	return earlier.Baseline.Tree != "" && a.settings.WithholdsMoreThan(earlier.Baseline.Withhold)
}

// checkOutput quotes what the checks printed on a result of d, if this attempt may see that.
func (a *attempt) checkOutput(d *task.Deliverable, result *task.Attempt) (string, error) {
	if a.withholdsMoreThan(result) {
		return "(Their output is not shown, as it may quote a file that is now withheld.)", nil
	}
	output, err := transcript.Stored(a.repo, task.Path(a.task.ID, d.Name, result.N), transcript.CheckOutput)
	return quote(tool.Clip(string(output), maxOutputBytes)), err
}

// quote marks text as someone else's words.
func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

func reportOf(r *repo.Repo, t *task.Task, d *task.Deliverable) (string, error) {
	if d.DoneByHand() {
		return d.Verdicts[len(d.Verdicts)-1].Reason, nil
	}
	report, err := transcript.Stored(r, task.Path(t.ID, d.Name, d.Result().N), transcript.Report)
	return string(report), err
}
