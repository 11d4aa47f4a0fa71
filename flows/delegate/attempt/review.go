package attempt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/worker/tool"
	"git-dst/routing"
)

// What a review is shown, and what is kept of it.
const (
	maxDiffBytes    = 128 << 10
	maxFindings     = 20
	maxFindingBytes = 1000
)

const verdictFormat = `Review that work; the repository has it applied. End your report with your verdict, as JSON in a fenced block:
{"verdict": "pass or revise", "findings": [{"deliverable": "its name", "severity": "low, medium, high or blocker", "file": "path", "line": 1, "problem": "what is wrong", "fix": "what must change"}]}
Revise needs a finding, and pass allows none that is high or a blocker. The author is shown only the findings.
`

// evidence returns what the host itself recorded of the work under review, in about room bytes.
func (a *attempt) evidence(ctx context.Context, known view.Known, room int) (string, error) {
	var text strings.Builder
	needs := a.deliverable.Plan.Needs
	for _, name := range needs {
		d := a.task.Get(name)
		fmt.Fprintf(&text, "What %s was asked:\n%s\n\n", name, quote(tool.Clip(strings.Join(slices.Concat([]string{d.Plan.Brief}, d.Plan.Acceptance), "\n"), maxOutputBytes)))
		result := d.Result()
		if result == nil || d.DoneByHand() {
			continue
		}
		diff, err := a.visibleDiff(ctx, known, result)
		if err != nil {
			return "", err
		}
		output, err := a.checkOutput(d, result)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "Its diff:\n%s\n\nIts checks, as the host ran them: %s\n%s\n\n",
			quote(tool.Clip(string(diff), min(room, maxDiffBytes)/len(needs))), result.Checks.Outcome(), output)
	}
	return text.String() + verdictFormat, nil
}

// visibleDiff returns a result's diff, less the files that are withheld from this attempt.
func (a *attempt) visibleDiff(ctx context.Context, known view.Known, result *task.Attempt) ([]byte, error) {
	store, policy := a.repo.Clone.Objects, a.settings.Policy(known)
	changes, err := object.Diff(store, result.Baseline.Tree, result.Tree)
	if err != nil {
		return nil, err
	}
	hidden := slices.DeleteFunc(changes, func(c object.Change) bool { return !policy.Hide(c.Path, c.New.ID) })
	visible, err := object.Pick(store, result.Tree, result.Baseline.Tree, object.Paths(hidden))
	if err != nil {
		return nil, err
	}
	return a.repo.Clone.Diff(ctx, a.repo.Project.Git(), result.Baseline.Tree, visible, []string{"--stat", "--patch"}, nil)
}

// readReview returns the verdict in a reviewer's report.
func (a *attempt) readReview(_ context.Context, report string) (*task.Review, error) {
	var r task.Review
	if err := json.Unmarshal(document(report), &r); err != nil {
		return nil, fault.BadInput.Errorf("it does not end with a verdict in JSON: %w", err)
	}
	r.Verdict = routing.Keyword(r.Verdict)
	switch {
	case r.Verdict != task.Pass && r.Verdict != task.Revise:
		return nil, fault.BadInput.Errorf("the verdict must be %s or %s", task.Pass, task.Revise)
	case r.Objects() && len(r.Findings) == 0:
		return nil, fault.BadInput.Errorf("the verdict %s needs a finding", task.Revise)
	case len(r.Findings) > maxFindings:
		return nil, fault.BadInput.Errorf("it has more than %d findings; keep the gravest", maxFindings)
	}
	for i := range r.Findings {
		if err := settleFinding(&r.Findings[i], r.Verdict, a.deliverable.Plan.Needs); err != nil {
			return nil, fault.BadInput.Errorf("finding %d: %w", i+1, err)
		}
	}
	return &r, nil
}

// settleFinding makes f canonical, or says what is wrong with it.
func settleFinding(f *task.Finding, verdict task.Opinion, reviewed []string) error {
	severities := []string{"low", "medium", "high", "blocker"}
	for _, text := range []*string{&f.Deliverable, &f.File, &f.Problem, &f.Fix} {
		*text = tool.Clip(strings.Join(strings.Fields(*text), " "), maxFindingBytes)
	}
	if f.Severity = routing.Keyword(f.Severity); f.Deliverable == "" && len(reviewed) == 1 {
		f.Deliverable = reviewed[0]
	}
	switch rank := slices.Index(severities, f.Severity); {
	case !slices.Contains(reviewed, f.Deliverable):
		return fmt.Errorf("deliverable: %s", fault.Choices(reviewed))
	case rank < 0:
		return fmt.Errorf("severity: %s", fault.Choices(severities))
	case f.Problem == "":
		return errors.New("the problem is missing")
	case verdict == task.Pass && rank >= slices.Index(severities, "high"):
		return fmt.Errorf("its severity is %s, so the verdict cannot be %s", f.Severity, task.Pass)
	}
	return nil
}

// document returns the JSON object in a report: from the last line that a fence
// or a blank line precedes and a brace begins, or else from the first brace.
func document(report string) []byte {
	report = strings.ReplaceAll(report, "\r\n", "\n")
	start := strings.IndexByte(report, '{')
	for _, opening := range []string{"```json\n{", "```\n{", "\n\n{"} {
		if i := strings.LastIndex(report, opening); i >= 0 {
			start = max(start, i+len(opening)-1)
		}
	}
	if start < 0 {
		return []byte("{}")
	}
	var object json.RawMessage
	if json.NewDecoder(strings.NewReader(report[start:])).Decode(&object) != nil {
		return []byte(report[start:]) // its reader says what is wrong
	}
	return object
}
