package intake

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/worker"
)

// Rework asks for another attempt at one deliverable, from its last result and
// conversation, on today's baseline. The verdict's reason is the feedback.
// If the deliverable is running, its worker gets that at its next step instead.
// A whole task, with no feedback, means each of its deliverables that failed or is stale.
func Rework(ctx context.Context, r *repo.Repo, sel task.Selection, v task.Verdict, grants task.Grants) (*task.Task, error) {
	v.Event, v.Reason = task.Rework, strings.TrimSpace(v.Reason)
	spoilt := func(d *task.Deliverable) bool { return d.State == task.Failed || sel.Task.Stale(d) }
	if !sel.Exact() && v.Reason == "" && slices.ContainsFunc(sel.Task.Deliverables, spoilt) {
		for _, d := range sel.Task.Deliverables {
			if spoilt(d) {
				sel.Names = append(sel.Names, d.Name)
			}
		}
	} else if one, err := sel.One(); err != nil {
		return nil, err
	} else if grants.Flags["access"] == string(settings.FullAccess) && !one.Plan.Kind.Writes() && !one.Plan.Plans() && len(sel.Task.Deliverables) == 1 {
		return nil, fault.BadInput.Errorf("%s only reports, and -w cannot change that", sel.Task.Ref(one)).
			Next(next.Run.On().With(next.Write).Asking(next.Brief).Saying("to start a task that writes"))
	}
	return ask(ctx, r, sel, grants, func(tx *ledger.Tx, t *task.Task, s *settings.Settings) (err error) {
		for _, d := range sel.Deliverables(t) {
			if last := d.Result(); last != nil {
				err = cmp.Or(err, r.CheckStored(t, d, last))
			}
			err = cmp.Or(err, rework(tx, t, d, v, s))
		}
		return err
	})
}

func rework(tx *ledger.Tx, t *task.Task, d *task.Deliverable, v task.Verdict, s *settings.Settings) error {
	if d.State == task.Running && v.Reason != "" {
		tx.Say("%s: told", t.Ref(d))
		return tell(t, d, v.Reason, s)
	}
	tx.Say("%s: rework", t.Ref(d))
	// Feedback that no worker has seen yet still stands.
	d.Feedback = strings.TrimSpace(d.Feedback + "\n\n" + v.Reason)
	if err := CheckAccess(d, s); err != nil {
		return err
	}
	if err := standing.Check(t, d, task.Rework); err != nil {
		return err
	}
	return t.Judge(d, v)
}

// What one attempt can be sent.
const (
	MaxMessages     = 32
	maxMessageBytes = 4 << 10
)

// tell leaves a message in the ledger for work's running attempt.
func tell(t *task.Task, d *task.Deliverable, text string, s *settings.Settings) error {
	b, err := models.For(s, d.Plan)
	otherwise := []next.Action{next.Halt.On(t.Ref(d)), next.Do("this command again").Then()}
	switch {
	case err != nil:
		return err
	case b.Runtime != worker.Builtin:
		return fault.Conflict.Errorf("%s is running, and only the built-in worker takes messages", t.Ref(d)).Next(otherwise...)
	case len(text) > maxMessageBytes || len(d.Mail()) == MaxMessages:
		return fault.BadInput.Errorf("%s is running, and takes at most %d messages of %d KiB", t.Ref(d), MaxMessages, maxMessageBytes>>10).Next(otherwise...)
	}
	d.Messages = append(d.Messages, task.Message{Attempt: len(d.Attempts), Text: text})
	return nil
}
