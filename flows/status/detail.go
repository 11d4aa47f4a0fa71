package status

import (
	"errors"

	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/gitstate/object"
	"git-dst/routing"
)

// Detail is all that is known of a deliverable. Its report, check output and
// file names are a worker's text.
type Detail struct {
	Deliverable
	Plan         plan.Deliverable  `json:"plan"`
	Routing      *routing.Decision `json:"routing,omitempty"`
	History      []*task.Attempt   `json:"history,omitempty"`
	Verdicts     []task.Verdict    `json:"verdicts,omitempty"`
	Attempt      *task.Attempt     `json:"attempt,omitempty"` // the one that the rest describes
	Files        []File            `json:"files,omitempty"`
	IgnoredPaths []string          `json:"ignored_paths,omitempty"` // all that is kept beside that attempt's result
	Findings     []task.Finding    `json:"findings,omitempty"`      // of reviewers, in that attempt
	Report       string            `json:"report,omitempty"`
	FormerChecks []string          `json:"former_checks,omitempty"`
	CheckOutput  string            `json:"check_output,omitempty"`
}

// File is one file that a result changes.
type File struct {
	Path       string `json:"path"`
	Change     string `json:"change"` // added, modified or deleted
	OutOfScope bool   `json:"out_of_scope,omitempty"`
}

// Details describes the selected deliverables, by their selected or latest attempts.
func Details(d *repo.Desk, sel task.Selection) ([]Detail, error) {
	t, standings := sel.Task, sel.Task.Standings()
	decisions, err := route.Decisions(d, t)
	if err != nil {
		return nil, err
	}
	var all []Detail
	for _, work := range sel.Deliverables(t) {
		detail := Detail{
			Deliverable: describe(t, work, standings[work.Name]),
			Plan:        work.Plan, Routing: decisions[work.Name], History: work.Attempts, Verdicts: work.Verdicts, Attempt: work.Last(),
			FormerChecks: work.FormerChecks,
		}
		if sel.Attempt > 0 {
			detail.Attempt = work.Attempts[sel.Attempt-1]
		}
		if detail.Attempt != nil && detail.Attempt == work.Result() {
			detail.Findings = t.Findings(work)
		}
		if detail.Attempt != nil && detail.Attempt.Result != "" {
			if err := detail.read(d, task.Path(t.ID, work.Name, detail.Attempt.N)); err != nil {
				return nil, err
			}
		}
		all = append(all, detail)
	}
	return all, nil
}

func (detail *Detail) read(d *repo.Desk, path string) error {
	if kept, err := d.Ledger.ReadRef(task.ResultRefs + path); err != nil || kept == "" {
		return err // it has expired
	}
	changes, err := object.Diff(d.Clone.Objects, detail.Attempt.Baseline.Tree, detail.Attempt.Tree)
	for _, c := range changes {
		f := File{Path: c.Path, Change: "modified", OutOfScope: !detail.Plan.Writable().Covers(c.Path)}
		if !c.Old.Exists() {
			f.Change = "added"
		} else if !c.New.Exists() {
			f.Change = "deleted"
		}
		detail.Files = append(detail.Files, f)
	}
	if err != nil {
		return err
	}
	detail.IgnoredPaths, err = d.Clone.Changed("", detail.Attempt.IgnoredTree)
	report, reportErr := transcript.Stored(d, path, transcript.Report)
	output, outputErr := transcript.Stored(d, path, transcript.CheckOutput)
	detail.Report, detail.CheckOutput = string(report), string(output)
	return errors.Join(err, reportErr, outputErr)
}
