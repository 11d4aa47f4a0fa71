package board

import (
	"context"
	"maps"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/delegate"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault/next"
	"git-dst/flows/review"
	"git-dst/flows/task"
)

// No action passes grants, so none can widen access or name a provider.

// judgement is a verdict on the attempts that the page showed.
type judgement struct {
	Seen   map[string]int `json:"seen"` // how many attempts each deliverable had
	Reason string         `json:"reason"`
}

// on returns sel as the page showed it. The flows refuse it if the page was behind.
func (j judgement) on(sel task.Selection) task.Selection {
	sel.Seen = map[string]int{} // a request that names no attempt has seen none
	maps.Copy(sel.Seen, j.Seen)
	return sel
}

func (j judgement) verdict() task.Verdict {
	return task.Verdict{By: coordinator.Session(), Reason: j.Reason}
}

type acceptance struct {
	judgement
	Commit     bool     `json:"commit"`
	Message    string   `json:"message"`
	Conflicts  bool     `json:"conflicts"`
	Failed     bool     `json:"failed"`
	OutOfScope bool     `json:"out_of_scope"`
	Ignored    bool     `json:"ignored"`
	Allow      []string `json:"allow"` // as advice names them: from where the board was started
}

func (s *server) accept(ctx context.Context, sel task.Selection, a acceptance) (t *task.Task, warnings []warning, err error) {
	// Of a whole task it takes what the page showed as ready, and nothing that has finished since.
	var refs []string
	for name := range a.Seen {
		refs = append(refs, string(sel.Task.ID)+"/"+name)
	}
	if len(sel.Names) == 0 && len(refs) > 0 {
		if sel, err = s.repo.ResolveToChange(refs...); err != nil {
			return nil, nil, err
		}
	}
	allow, err := s.repo.Relative(a.Allow)
	if err != nil {
		return nil, nil, err
	}
	done, err := s.reviewer().Accept(ctx, a.on(sel), review.Options{
		By: coordinator.Session(), Commit: a.Commit, Message: a.Message,
		Conflicts: a.Conflicts, Failed: a.Failed, OutOfScope: a.OutOfScope, Ignored: a.Ignored, Allow: allow,
	})
	if review.Failed(err) {
		return nil, nil, err
	}
	return done.Task, warningsOf(done.Warnings()), err
}

func (s *server) reviewer() review.Reviewer { return review.Reviewer{Repo: s.repo} }

func quietly(t *task.Task, err error) (*task.Task, []warning, error) { return t, nil, err }

func (s *server) rework(ctx context.Context, sel task.Selection, j judgement) (*task.Task, []warning, error) {
	return quietly(s.reviewer().Rework(ctx, j.on(sel), j.verdict(), task.Grants{}))
}

func (s *server) reject(_ context.Context, sel task.Selection, j judgement) (*task.Task, []warning, error) {
	return quietly(s.reviewer().Reject(j.on(sel), j.verdict()))
}

func (s *server) done(_ context.Context, sel task.Selection, j judgement) (*task.Task, []warning, error) {
	return quietly(s.reviewer().Done(j.on(sel), j.verdict(), gate.Own))
}

// cancel holds whatever has started meanwhile: it judges no result.
func (s *server) cancel(ctx context.Context, sel task.Selection, j judgement) (*task.Task, []warning, error) {
	return quietly(s.reviewer().Cancel(ctx, sel, j.verdict()))
}

func (s *server) halt(ctx context.Context, sel task.Selection, _ struct{}) (*task.Task, []warning, error) {
	return quietly(supervisor.Halt(ctx, s.repo, sel))
}

func (s *server) resume(ctx context.Context, sel task.Selection, _ struct{}) (*task.Task, []warning, error) {
	t, err := intake.Resume(ctx, s.repo, sel, task.Grants{})
	if err != nil {
		return nil, nil, err
	}
	return t, s.start(t), nil
}

func (s *server) launch(ctx context.Context, sel task.Selection, _ struct{}) (*task.Task, []warning, error) {
	t, err := intake.Launch(ctx, s.repo, sel, task.Grants{})
	return s.started(ctx, t, err)
}

// start runs what was asked of t in a process that outlives the board, and warns if it cannot.
func (s *server) start(t *task.Task) []warning {
	if _, err := supervisor.Continue(s.repo, t); err != nil {
		return []warning{warningFor(err)}
	}
	return nil
}

// started starts t, and warns of the uncommitted work that the workers of t will not see.
func (s *server) started(ctx context.Context, t *task.Task, err error) (*task.Task, []warning, error) {
	if err != nil {
		return nil, nil, err
	}
	var warnings []warning
	warn := func(text string, actions ...next.Action) {
		warnings = append(warnings, warning{Problem: text, Actions: actions})
	}
	if err := delegate.Start(ctx, s.repo, t, warn); err != nil {
		warnings = append(warnings, warningFor(err))
	}
	return t, warnings, nil
}
