package attempt

import (
	"encoding/json"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
)

// Publish points an attempt's ref at its result, and writes the note that describes it.
func Publish(r *repo.Repo, tx *ledger.Tx, t *task.Task, d *task.Deliverable, a *task.Attempt) error {
	if a.Result == "" {
		return nil
	}
	written, err := baseline.Written(r, a)
	if err != nil {
		return err
	}
	path := task.Path(t.ID, d.Name, a.N)
	note, err := json.Marshal(struct {
		Attempt  string          `json:"attempt"`
		Runtime  worker.Runtime  `json:"runtime"`
		Provider string          `json:"provider"`
		Model    string          `json:"model"`
		Served   []string        `json:"served_by,omitempty"`
		Effort   provider.Effort `json:"effort"`
		Files    []string        `json:"files"`
		Outcome  task.Outcome    `json:"outcome"`
		Checks   *task.Checks    `json:"checks,omitempty"`
	}{path, a.Runtime, a.Provider, a.Model, a.Spend.Models, a.Effort, written, a.Checks.Outcome(), a.Checks})
	tx.SetRef(task.ResultRefs+path, a.Result)
	tx.Note(a.Result, append(note, '\n'))
	return err
}
