package review_test

import (
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/review"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

// holding is a reviewer that starts no work, so that a test needs no worker.
func holding(p *tasktest.Project) review.Reviewer {
	return review.Reviewer{Repo: p.Repo, CallerStarts: true}
}

func states(t *task.Task) (all []task.State) {
	for _, d := range t.Deliverables {
		all = append(all, d.State)
	}
	return all
}

// blocked returns a task in which a worker waits for the user's own deliverable, "mine".
func blocked(p *tasktest.Project) *task.Task {
	t := p.Plan(plan.Deliverable{ID: "mine", Executor: routing.Coordinator}, plan.Deliverable{ID: "theirs", Needs: plan.List{"mine"}})
	p.Change(t, func(_ *ledger.Tx, t *task.Task) { p.Must(t.Apply(t.Get("theirs"), task.Launch)) })
	return t
}

func TestACallerMayStartTheWorkItself(t *testing.T) {
	p := tasktest.New(t, "")
	done, err := holding(p).Done(selection(blocked(p)), task.Verdict{}, nil)
	p.Must(err)
	equal(t, "the states", states(p.Current(done)), []task.State{task.Accepted, task.Waiting})
	equal(t, "whether it can run", done.Runnable(), true)
}

func TestAVerdictStandsIfWhatItUnblocksCannotStart(t *testing.T) {
	p := tasktest.New(t, "")
	two := blocked(p)
	p.Sh("git worktree add -q linked")
	elsewhere := review.Reviewer{Repo: p.In("linked").Repo}
	done, err := elsewhere.Done(selection(two), task.Verdict{}, nil)
	says(p, two, err, fault.Conflict, "more of ID can now start, but ID belongs to the main work tree", "'git dst resume ID'")
	equal(t, "whether the verdict failed", review.Failed(err), false)
	equal(t, "the states", states(done), []task.State{task.Accepted, task.Waiting})

	_, err = elsewhere.Done(selection(two), task.Verdict{}, nil)
	says(p, two, err, fault.Conflict, "'done' applies to nothing in ID as a whole")
	equal(t, "whether the verdict failed", review.Failed(err), true)
}

func TestARejectionCanBeUndone(t *testing.T) {
	p := tasktest.New(t, "")
	one := p.Ready(result{Wrote: files{"new": "new\n"}})
	_, err := holding(p).Reject(selection(one), task.Verdict{Reason: "No"})
	p.Must(err)
	refuses(p, one, review.Options{}, fault.Conflict, "ID/main is rejected", "'git dst reject --undo ID/main' first")
	_, err = holding(p).Restore(selection(one))
	p.Must(err)
	mustAccept(p, one, review.Options{})
	equal(t, "the verdicts", len(p.Current(one).Deliverables[0].Verdicts), 1)
	_, err = holding(p).Restore(selection(one))
	says(p, one, err, fault.Conflict, "ID/main is accepted", "'git dst status'")
}

func TestReworkOfATaskRetriesOnlyWhatIsSpoilt(t *testing.T) {
	p := tasktest.New(t, "")
	three := p.Plan(plan.Deliverable{ID: "a"}, plan.Deliverable{ID: "b", Needs: plan.List{"a"}}, plan.Deliverable{ID: "c"})
	for _, name := range []string{"a", "b", "c"} {
		p.Finish(three, name, result{Wrote: files{name: "text\n"}})
	}
	writes := task.Grants{Flags: settings.Flags{"access": string(settings.FullAccess)}}
	_, err := holding(p).Rework(t.Context(), selection(three), task.Verdict{}, writes)
	says(p, three, err, fault.BadInput, "Name one: ID/a, ID/b, ID/c")

	three, err = holding(p).Rework(t.Context(), selection(three, "a"), task.Verdict{Reason: " Use tabs\n"}, writes)
	p.Must(err)
	equal(t, "the feedback", three.Get("a").Feedback, "Use tabs")
	three, err = holding(p).Rework(t.Context(), selection(three), task.Verdict{}, writes)
	p.Must(err)
	equal(t, "the states", states(three), []task.State{task.Waiting, task.Waiting, task.Ready})
}

func TestCancelLeavesWhatIsAccepted(t *testing.T) {
	p := tasktest.New(t, "")
	two := p.Plan(plan.Deliverable{ID: "a"}, plan.Deliverable{ID: "b"})
	p.Finish(two, "a", result{Wrote: files{"a": "a\n"}})
	mustAccept(p, two, review.Options{})
	two, err := holding(p).Cancel(t.Context(), selection(two), task.Verdict{Reason: "Enough"})
	p.Must(err)
	equal(t, "the states", states(two), []task.State{task.Accepted, task.Cancelled})
	equal(t, "the reason", two.Get("b").Verdicts[0].Reason, "Enough")
}
