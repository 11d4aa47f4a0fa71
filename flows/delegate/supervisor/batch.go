package supervisor

import (
	"sync"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// batcher changes one task for many goroutines. The changes that arrive during
// one transaction share the next, so 64 workers do not cost 64 times the writing.
type batcher struct {
	ledger *ledger.Ledger
	id     task.ID

	writing sync.Mutex
	mu      sync.Mutex
	next    *batch
}

type batch struct {
	changes []func(*ledger.Tx, *task.Task) error
	task    *task.Task
	err     error
	done    chan struct{}
}

// update is store.Update. An error fails the whole batch, and the task that is
// returned is shared, so it is only to be read.
func (b *batcher) update(change func(*ledger.Tx, *task.Task) error) (*task.Task, error) {
	b.mu.Lock()
	leader := b.next == nil
	if leader {
		b.next = &batch{done: make(chan struct{})}
	}
	ours := b.next
	ours.changes = append(ours.changes, change)
	b.mu.Unlock()
	if leader {
		b.write(ours)
	}
	<-ours.done
	return ours.task, ours.err
}

func (b *batcher) write(ours *batch) {
	b.writing.Lock()
	defer b.writing.Unlock()
	defer close(ours.done)
	b.mu.Lock()
	b.next = nil
	b.mu.Unlock()
	ours.task, ours.err = store.Update(b.ledger, b.id, func(tx *ledger.Tx, t *task.Task) error {
		for _, change := range ours.changes {
			if err := change(tx, t); err != nil {
				return err
			}
		}
		return nil
	})
}
