package status

import (
	"cmp"
	"context"
	"time"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/flows/task/store"
)

// followPeriod is how often a growing transcript is read.
const followPeriod = 100 * time.Millisecond

// Transcript calls each for the entries of the selected attempt's transcript.
// With follow it waits for a queued attempt to start, and goes on until it ends.
func Transcript(ctx context.Context, r *repo.Repo, sel task.Selection, follow bool, each func(transcript.Entry)) error {
	d, err := sel.One()
	if err != nil {
		return err
	}
	t, name := sel.Task, d.Name
	if follow && sel.Attempt == 0 {
		if t, err = supervisor.Wait(ctx, r, t.ID, func(t *task.Task) bool { return !t.Get(name).In(task.Waiting, task.Queued) }); err != nil {
			return err
		}
	}
	n := cmp.Or(sel.Attempt, len(t.Get(name).Attempts))
	if n == 0 {
		return fault.NotFound.Errorf("%s has not run; it is %s", t.Ref(d), standing.Of(t, t.Get(name)).Label).Next(next.Status.On(string(t.ID)))
	}
	reader := transcript.NewReader(r, t.ID, name, n)
	for seen := 0; ; {
		ended := !t.Get(name).Attempts[n-1].Ended.IsZero() || !supervisor.Supervised(r, t.ID, name)
		entries, err := reader.Next()
		for _, e := range entries {
			each(e)
		}
		if seen += len(entries); err == nil && ended && seen == 0 {
			return fault.NotFound.Errorf("%s has no log: it has expired, or the worker never started", t.Ref(d)).
				Next(next.Show.On(t.Ref(d)).Saying("for what is recorded"))
		}
		if err != nil || !follow || ended {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(followPeriod):
		}
		if t, err = store.Current(r.Ledger, t.ID); err != nil {
			return err
		}
	}
}
