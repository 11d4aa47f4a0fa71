package harness

import (
	"cmp"
	"fmt"
	"strings"

	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// RepeatLatestTask gives u's project a long history: n copies of its latest task, which must
// be closed, each with its refs, its lessons for routing and, if an agent planned it, a session of its own.
func (u User) RepeatLatestTask(n int) {
	u.T.Helper()
	c, model := u.Clone(), u.Recorded("")
	refs := u.Feed("", "git", "-C", c.Dir, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/dst/*/"+string(model.ID)+"/**")
	var updates strings.Builder
	u.Must(c.Ledger.Update(func(tx *ledger.Tx) error {
		for i := range n {
			t := &task.Task{Title: fmt.Sprint("Chore number ", i), Classification: model.Classification, Deliverables: model.Deliverables}
			if model.Session != "" {
				t.Session = fmt.Sprint(model.Session, i)
			}
			if err := repeat(tx, model.ID, t); err != nil {
				return err
			}
			updates.WriteString(strings.ReplaceAll(refs, "/"+string(model.ID)+"/", "/"+string(t.ID)+"/"))
		}
		return nil
	}))
	u.Feed(updates.String(), "git", "-C", c.Dir, "update-ref", "--stdin")
}

// repeat saves t as a new task, routed as model was.
func repeat(tx *ledger.Tx, model task.ID, t *task.Task) error {
	book := routingstore.Edit(tx)
	page, err := book.Page(string(model))
	if err != nil {
		return err
	}
	for _, entry := range page.Entries {
		entry.Cases = nil // so that saving t learns them
	}
	return cmp.Or(store.Create(tx, t), book.PutPage(string(t.ID), page), store.Save(tx, t))
}
