package intake

import (
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/isolate/worker"
)

// What one attempt can be sent.
const (
	MaxMessages     = 32
	maxMessageBytes = 4 << 10
)

// Tell leaves a message in the ledger for d's running attempt.
func Tell(t *task.Task, d *task.Deliverable, text string, s *settings.Settings) error {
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
