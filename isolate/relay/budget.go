package relay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"

	"git-dst/isolate/provider"
)

// minOutput is the shortest output limit for which a request is worth sending.
const minOutput = 256

// ErrCap is the cause when a budget has no room for another request.
var ErrCap = errors.New("spending cap reached")

// Limit is a cap. Zero allows nothing, except a model that costs nothing.
type Limit struct {
	Cost   provider.Cost
	Tokens int64 // applies when the model has no price
}

// Budget holds the requests of one attempt, or of a task's attempts, to a Limit.
type Budget struct {
	name        string
	limit       Limit
	spent, held Limit // guarded by books
}

// books guards every budget, so that a request reserves in all of its budgets
// or in none.
var books struct {
	sync.Mutex
	released chan struct{} // closed when a reservation ends; nil if no one waits
}

// NewBudget returns a budget that messages call name, such as "attempt".
func NewBudget(name string, limit Limit, spent Spend) *Budget {
	b := &Budget{name: name, limit: limit}
	b.spent.add(spent, 1)
	return b
}

// SetLimit changes the cap, for the requests that have yet to reserve.
func (b *Budget) SetLimit(limit Limit) {
	books.Lock()
	defer books.Unlock()
	b.limit = limit
}

func (l *Limit) add(s Spend, sign int64) {
	l.Cost += provider.Cost(sign) * s.Cost
	l.Tokens += sign * s.Usage.Total()
}

// fits reports whether s fits beside what is spent and what others hold.
func (b *Budget) fits(s Spend, held Limit) bool {
	if s.Unpriced {
		return b.spent.Tokens+held.Tokens+s.Usage.Total() <= b.limit.Tokens
	}
	return s.Cost == 0 || b.spent.Cost+held.Cost+s.Cost <= b.limit.Cost
}

func (b *Budget) exhausted(next Spend) error {
	if next.Unpriced {
		return fmt.Errorf("%w: the %s has used %d of its %d tokens, and the next request could take %d",
			ErrCap, b.name, b.spent.Tokens, b.limit.Tokens, next.Usage.Total())
	}
	return fmt.Errorf("%w: the %s has spent %v of its %v, and the next request could cost %v",
		ErrCap, b.name, b.spent.Cost, b.limit.Cost, next.Cost)
}

// reservation is room held in some budgets for a request's worst case.
type reservation struct {
	budgets []*Budget
	worst   Spend
}

// reserve holds room for up to want, with its output lowered to what the
// budgets can still pay for. It waits while other requests hold that room.
func reserve(ctx context.Context, budgets []*Budget, price *provider.Price, want provider.Usage) (reservation, error) {
	for {
		worst, released, err := tryReserve(budgets, price, want)
		if released == nil {
			return reservation{budgets, worst}, err
		}
		select {
		case <-released:
		case <-ctx.Done():
			return reservation{}, ctx.Err()
		}
	}
}

// tryReserve returns a channel if it is worth trying again when that closes.
func tryReserve(budgets []*Budget, price *provider.Price, want provider.Usage) (Spend, <-chan struct{}, error) {
	books.Lock()
	defer books.Unlock()
	worst := func(output int64) Spend { return spendOf(provider.Usage{Input: want.Input, Output: output}, price) }
	output := want.Output
	for _, b := range budgets {
		if least := worst(min(output, minOutput)); !b.fits(least, Limit{}) {
			return Spend{}, nil, b.exhausted(least)
		}
		output = int64(sort.Search(int(output), func(n int) bool { return !b.fits(worst(int64(n)+1), Limit{}) }))
	}
	s := worst(output)
	if slices.ContainsFunc(budgets, func(b *Budget) bool { return !b.fits(s, b.held) }) {
		if books.released == nil {
			books.released = make(chan struct{})
		}
		return Spend{}, books.released, nil
	}
	for _, b := range budgets {
		b.held.add(s, 1)
	}
	return s, nil, nil
}

// settle ends the reservation and charges what was really used.
func (r reservation) settle(used Spend) {
	books.Lock()
	defer books.Unlock()
	for _, b := range r.budgets {
		b.held.add(r.worst, -1)
		b.spent.add(used, 1)
	}
	if books.released != nil {
		close(books.released)
		books.released = nil
	}
}
