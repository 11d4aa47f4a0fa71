package relay

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// shareRetry is how often a request looks for room that another process holds.
const shareRetry = 50 * time.Millisecond

// share is one process's part in a budget that several draw on. Each keeps its
// account in a file, which it has locked while it lives, and reads the others'.
type share struct {
	dir, key string
	own      *flock.Flock
	others   account // as last read, and included in the budget's figures
}

// account is what some requests have used, and what is reserved for those under way.
type account struct{ Spent, Held Limit }

func (l Limit) plus(other Limit) Limit  { return Limit{l.Cost + other.Cost, l.Tokens + other.Tokens} }
func (l Limit) minus(other Limit) Limit { return Limit{l.Cost - other.Cost, l.Tokens - other.Tokens} }

// OpenBudget is NewBudget for a cap that holds across all the processes that open it with the same
// dir and key. The first of them asks what was spent before. It must be closed.
func OpenBudget(name string, limit Limit, dir, key string, spentBefore func() (Spend, error)) (*Budget, error) {
	s := &share{dir: dir, key: key + "."}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	unlock, err := s.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	before, err := spentBefore()
	if err != nil {
		return nil, err
	}
	b := NewBudget(name, limit, before)
	if !s.clearIfIdle() {
		b.spent = Limit{} // it is in the others' accounts
	}
	s.own = flock.New(filepath.Join(dir, s.key+rand.Text()))
	if err := errors.Join(s.own.Lock(), s.write(account{Spent: b.spent})); err != nil {
		return nil, errors.Join(fmt.Errorf("open the %s's budget: %w", name, err), s.own.Unlock())
	}
	b.share = s
	return b, nil
}

// Close ends this process's part in a budget. Its account stays for as long as others draw on that.
func (b *Budget) Close() {
	if unlock, err := b.share.lock(); err == nil { // or else the next to open it clears up
		defer unlock()
		defer b.share.clearIfIdle()
	}
	_ = b.share.own.Unlock()
}

// exchange brings a shared budget up to date, and keeps the other processes off
// it until publish has told them of any change. The caller holds books.
func (b *Budget) exchange() (publish func()) {
	s := b.share
	if s == nil {
		return func() {}
	}
	unlock, err := s.lock()
	if err != nil { // the figures last read stand in
		return func() {}
	}
	own := func() account { return account{b.spent.minus(s.others.Spent), b.held.minus(s.others.Held)} }
	before := own()
	s.others = s.read()
	b.spent, b.held = before.Spent.plus(s.others.Spent), before.Held.plus(s.others.Held)
	return func() {
		_ = s.write(own()) // in place, so that it needs no room on the disk
		unlock()
	}
}

// heldElsewhere reports whether other processes have room reserved, whose release sends no signal here.
func (b *Budget) heldElsewhere() bool { return b.share != nil && b.share.others.Held != Limit{} }

func (s *share) lock() (unlock func(), err error) {
	lock := flock.New(filepath.Join(s.dir, "lock"))
	return func() { _ = lock.Unlock() }, lock.Lock()
}

// accounts returns the files of all accounts, and whether the owner of each lives.
func (s *share) accounts() map[string]bool {
	files := map[string]bool{}
	entries, _ := os.ReadDir(s.dir) // the lock in it was just taken
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), s.key) {
			probe := flock.New(filepath.Join(s.dir, entry.Name()))
			free, _ := probe.TryRLock()
			files[probe.Path()] = !free
			_ = probe.Unlock()
		}
	}
	return files
}

// clearIfIdle removes the accounts, unless some process still draws on the budget.
func (s *share) clearIfIdle() (idle bool) {
	files := s.accounts()
	for _, lives := range files {
		if lives {
			return false
		}
	}
	for file := range files {
		_ = os.Remove(file) // one that stays is counted twice, which errs on the safe side
	}
	return true
}

// read adds up the others' accounts. A request of a process that has died counts at its most.
func (s *share) read() (sum account) {
	for file, lives := range s.accounts() {
		var a account
		data, err := os.ReadFile(file)
		if file == s.own.Path() || err != nil || json.Unmarshal(data, &a) != nil {
			continue
		}
		if !lives {
			a = account{Spent: a.Spent.plus(a.Held)}
		}
		sum = account{sum.Spent.plus(a.Spent), sum.Held.plus(a.Held)}
	}
	return sum
}

func (s *share) write(a account) error {
	const size = 256           // more than any account takes, so that each overwrites the last whole
	data, _ := json.Marshal(a) // it is only numbers
	f, err := os.OpenFile(s.own.Path(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "%-*s", size, data)
	return errors.Join(err, f.Close())
}
