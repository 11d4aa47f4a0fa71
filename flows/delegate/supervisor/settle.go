package supervisor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
	"git-dst/isolate/workspace"
)

// settle ends the attempt.
func (a *attempt) settle() error {
	event := task.Finish
	if f := a.record.Failure; f != nil {
		if event = task.Fail; f.Kind.Stopped() {
			event = task.Halt
		}
	}
	a.record.Ended = time.Now().UTC()
	if err := a.save(event); err != nil {
		return err
	}
	if a.record.Kept == "" {
		_ = workspace.RemoveAll(a.dir) // gc removes what is left
	}
	return nil
}

// save writes the attempt's record, result and logs, and applies event if there is one.
func (a *attempt) save(event task.Event) error {
	_, err := a.batcher.update(func(tx *ledger.Tx, t *task.Task) error {
		d := t.Get(a.deliverable.Name)
		*d.Attempts[a.record.N-1] = *a.record
		if _, heard := a.logs[transcript.Conversation]; heard && a.record.Spend.Requests > 0 && a.record.Result != "" {
			d.Feedback = ""
		}
		if err := cmp.Or(a.logs.Save(a.repo, tx, a.path()), Publish(a.repo, tx, t, d, a.record)); err != nil {
			return err
		}
		if event == "" {
			tx.Say("%s: captured", t.Ref(d))
			return nil
		}
		err := t.Apply(d, event)
		tx.Say("%s: %s", t.Ref(d), d.State)
		return cmp.Or(err, t.FollowUp(d))
	})
	if err != nil {
		err = fmt.Errorf("record %s: %w", a.path(), err)
	}
	if a.env != nil {
		if err != nil || a.record.Kept != "" {
			a.env.Keep()
		}
		a.env.Close()
	}
	a.logs, a.env = transcript.Files{}, nil
	return err
}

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
