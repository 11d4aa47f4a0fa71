package route

import (
	"slices"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

// Admit checks that what routing gave to a worker may still start. An explicit
// choice, and a deliverable that a worker has begun, are not routing's to stop.
func Admit(r *repo.Repo, t *task.Task, d *task.Deliverable, s *settings.Settings) error {
	begun := slices.ContainsFunc(d.Attempts, func(a *task.Attempt) bool { return a.Spend.Requests > 0 })
	if d.Plan.Executor != routing.Auto || begun {
		return nil
	}
	return r.Ledger.Update(func(tx *ledger.Tx) error {
		book := routingstore.Edit(tx)
		cfg, err := book.Config()
		if err != nil {
			return err
		}
		page, err := book.Page(string(t.ID))
		if err != nil {
			return err
		}
		entry := page.Entries[d.Name]
		if entry == nil || !entry.Decision.Covers(encode(d.Plan)) {
			return fault.Conflict.Errorf("%s is not the work that routing decided on", t.Ref(d)).Next(next.Cancel.On(t.Ref(d)), next.Do("plan it anew").Then())
		}
		summary, err := book.Summary(entry.Decision.Card.Family())
		if err != nil {
			return err
		}
		if reasons := summary.Launch(entry.Decision, policy(cfg, s), time.Now().UTC()); reasons != nil {
			return fault.Setup.Errorf("routing no longer admits %s: %s (%s)", t.Ref(d), reasons[0].Message, reasons[0].Code).
				Next(next.Do("do it yourself"), next.Done.On(t.Ref(d)).Then(), next.Rework.On(t.Ref(d)).Saying("once that has changed"))
		}
		if !entry.Decision.Trial() {
			return nil
		}
		tx.Say("%s: recovery trial", t.Ref(d))
		return book.PutSummary(summary)
	})
}
