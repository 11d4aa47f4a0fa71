package status

import (
	"errors"

	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/object"
)

// Detail is all that is known of a deliverable. Its report, check output and
// file names are a worker's text.
type Detail struct {
	Deliverable
	Plan         plan.Deliverable `json:"plan"`
	Routing      *route.Decision  `json:"routing,omitempty"`
	History      []*task.Attempt  `json:"history,omitempty"`
	Verdicts     []task.Verdict   `json:"verdicts,omitempty"`
	Attempt      *task.Attempt    `json:"attempt,omitempty"` // the one that the rest describes
	Files        []File           `json:"files,omitempty"`
	IgnoredPaths []string         `json:"ignored_paths,omitempty"` // all that is kept beside that attempt's result
	Findings     []task.Finding   `json:"findings,omitempty"`      // of reviewers, in that attempt
	Report       string           `json:"report,omitempty"`
	FormerChecks []string         `json:"former_checks,omitempty"`
	CheckOutput  string           `json:"check_output,omitempty"`
}

// File is one file that a result changes.
type File struct {
	Path       string `json:"path"`
	Change     string `json:"change"` // added, modified or deleted
	OutOfScope bool   `json:"out_of_scope,omitempty"`
}

// Details describes the selected deliverables, by their selected or latest attempts.
func Details(r *repo.Repo, sel task.Selection) ([]Detail, error) {
	t, standings := sel.Task, standing.All(sel.Task)
	decisions, err := route.Decisions(r, t)
	if err != nil {
		return nil, err
	}
	var all []Detail
	for _, d := range sel.Deliverables(t) {
		detail := Detail{
			Deliverable: describe(t, d, standings[d.Name]),
			Plan:        d.Plan, Routing: decisions[d.Name], History: d.Attempts, Verdicts: d.Verdicts, Attempt: d.Last(),
			FormerChecks: d.FormerChecks,
		}
		if sel.Attempt > 0 {
			detail.Attempt = d.Attempts[sel.Attempt-1]
		}
		if detail.Attempt != nil && detail.Attempt == d.Result() {
			detail.Findings = t.Findings(d)
		}
		if detail.Attempt != nil && detail.Attempt.Result != "" {
			if err := detail.read(r, task.Path(t.ID, d.Name, detail.Attempt.N)); err != nil {
				return nil, err
			}
		}
		all = append(all, detail)
	}
	return all, nil
}

func (detail *Detail) read(r *repo.Repo, path string) error {
	if kept, err := r.Ledger.ReadRef(task.ResultRefs + path); err != nil || kept == "" {
		return err // it has expired
	}
	changes, err := object.Diff(r.Clone.Objects, detail.Attempt.Baseline.Tree, detail.Attempt.Tree)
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
	detail.IgnoredPaths, err = r.Clone.Changed("", detail.Attempt.IgnoredTree)
	report, reportErr := transcript.Stored(r, path, transcript.Report)
	output, outputErr := transcript.Stored(r, path, transcript.CheckOutput)
	detail.Report, detail.CheckOutput = string(report), string(output)
	return errors.Join(err, reportErr, outputErr)
}
