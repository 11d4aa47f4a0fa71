package route

import (
	"cmp"
	"slices"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

// Admit checks that what routing gave to a worker may still start. An explicit
// choice, and work that a worker has begun, are not routing's to stop.
func Admit(r *repo.Repo, t *task.Task, d *task.Deliverable, s *settings.Settings) error {
	begun := slices.ContainsFunc(d.Attempts, func(a *task.Attempt) bool { return a.Spend.Requests > 0 })
	if d.Plan.Executor != routing.Auto || begun {
		return nil
	}
	return r.Ledger.Update(func(tx *ledger.Tx) error {
		book := routingstore.Edit(tx)
		cfg, cfgErr := book.Config()
		page, err := book.Page(string(t.ID))
		if err := cmp.Or(cfgErr, err); err != nil {
			return err
		}
		entry := page.Entries[d.Name]
		if entry == nil || !entry.Decision.Covers(encode(d.Plan)) {
			return fault.Conflict.Errorf("%s is not the work that routing decided on.\nRun 'git dst cancel %[1]s', and plan it anew", t.Ref(d))
		}
		summary, err := book.Summary(entry.Decision.Card.Family())
		if err != nil {
			return err
		}
		if reasons := summary.Launch(entry.Decision, policy(cfg, s), time.Now().UTC()); reasons != nil {
			return fault.Setup.Errorf("routing no longer admits %s: %s (%s).\nDo it yourself and run 'git dst done %[1]s', or once that has changed, 'git dst rework %[1]s'",
				t.Ref(d), reasons[0].Message, reasons[0].Code)
		}
		if !entry.Decision.Trial() {
			return nil
		}
		tx.Say("%s: recovery trial", t.Ref(d))
		return book.PutSummary(summary)
	})
}
