package attempt

import (
	"sync"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/task"
	"git-dst/isolate/worker"
)

// mailbox carries an attempt's messages from the ledger to its worker.
type mailbox struct {
	mu    sync.Mutex
	texts []string
	heard int
	out   chan string
}

// mailbox returns the one for the latest attempt at d.
func (g *Group) mailbox(t *task.Task, d *task.Deliverable) *mailbox {
	box, _ := g.mailboxes.LoadOrStore(task.Path(t.ID, d.Name, len(d.Attempts)), new(mailbox))
	return box.(*mailbox)
}

// Deliver passes on the messages that have come for t's running attempts.
func (g *Group) Deliver(t *task.Task) {
	for _, d := range t.Deliverables {
		if texts := d.Mail(); d.State == task.Running && len(texts) > 0 {
			g.mailbox(t, d).post(texts)
		}
	}
}

func (m *mailbox) post(all []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, text := range all[len(m.texts):] {
		if m.texts = append(m.texts, text); m.out != nil {
			m.out <- text
		}
	}
}

// open returns a channel with all that is not yet heard, since a worker that stops loses what was on its way.
func (m *mailbox) open() <-chan string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.out = make(chan string, intake.MaxMessages)
	for _, text := range m.texts[m.heard:] {
		m.out <- text
	}
	return m.out
}

// observe counts the messages that the worker has confirmed, and returns how many there are.
func (m *mailbox) observe(e worker.Event) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e.Kind == worker.Message && m.heard < len(m.texts) && e.Text == m.texts[m.heard] {
		m.heard++
	}
	return m.heard
}
