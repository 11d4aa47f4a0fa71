package relay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"git-dst/isolate/provider"
	"git-dst/routing/money"
)

// minOutput is the shortest output limit for which a request is worth sending.
const minOutput = 256

// headroom is how many times a model's longest unbounded output a request
// reserves, since the next reply may think for longer than any before it.
const headroom = 2

// ErrCap is the cause when a budget has no room for another request.
var ErrCap = errors.New("spending cap reached")

// Limit is a cap. Zero allows nothing, except a model that costs nothing.
type Limit struct {
	Cost   money.Amount
	Tokens int64 // applies when the model has no price
}

// Budget holds the requests of one attempt, or of a task's attempts, to a Limit.
type Budget struct {
	name        string
	limit       Limit
	spent, held Limit            // guarded by books
	unbounded   map[string]int64 // as in Spend; guarded by books
	share       *share           // nil unless other processes draw on it too
}

// books guards every budget, so that a request reserves in all of its budgets
// or in none.
var books struct {
	sync.Mutex
	released chan struct{} // closed when a reservation ends; nil if no one waits
}

// NewBudget returns a budget that messages call name, such as "attempt".
func NewBudget(name string, limit Limit, spent Spend) *Budget {
	b := &Budget{name: name, limit: limit, unbounded: spent.Unbounded}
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
	l.Cost += money.Amount(sign) * s.Cost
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

// demand is what a request wants room for.
type demand struct {
	model string
	price *provider.Price
	usage provider.Usage // its Output is the output limit
}

// reservation is room held in some budgets for a request's worst case.
type reservation struct {
	budgets []*Budget
	worst   Spend
	limit   int64 // the output limit to send
}

// reserve holds room for up to want, with its output limit lowered to what the
// budgets can still pay for. It waits while other requests hold that room.
func reserve(ctx context.Context, budgets []*Budget, want demand) (reservation, error) {
	for {
		held, released, err := tryReserve(budgets, want)
		if released == nil {
			return held, err
		}
		select {
		case <-released:
		case <-ctx.Done():
			return reservation{}, ctx.Err()
		}
	}
}

// tryReserve returns a channel if it is worth trying again when that closes.
func tryReserve(budgets []*Budget, want demand) (reservation, <-chan struct{}, error) {
	books.Lock()
	defer books.Unlock()
	var unbounded int64
	for _, b := range budgets {
		defer b.exchange()()
		unbounded = max(unbounded, b.unbounded[want.model])
	}
	worst := func(limit int64) Spend {
		return spendOf(provider.Usage{Input: want.usage.Input, Output: limit + headroom*unbounded}, want.price)
	}
	limit := want.usage.Output
	for _, b := range budgets {
		if least := worst(min(limit, minOutput)); !b.fits(least, Limit{}) {
			return reservation{}, nil, b.exhausted(least)
		}
		limit = int64(sort.Search(int(limit), func(n int) bool { return !b.fits(worst(int64(n)+1), Limit{}) }))
	}
	s := worst(limit)
	if slices.ContainsFunc(budgets, func(b *Budget) bool { return !b.fits(s, b.held) }) {
		if slices.ContainsFunc(budgets, (*Budget).heldElsewhere) {
			soon := make(chan struct{})
			time.AfterFunc(shareRetry, func() { close(soon) })
			return reservation{}, soon, nil
		}
		if books.released == nil {
			books.released = make(chan struct{})
		}
		return reservation{}, books.released, nil
	}
	for _, b := range budgets {
		b.held.add(s, 1)
	}
	return reservation{budgets, s, limit}, nil, nil
}

// settle ends the reservation and charges what was really used.
func (r reservation) settle(used Spend) {
	books.Lock()
	defer books.Unlock()
	for _, b := range r.budgets {
		defer b.exchange()()
		b.held.add(r.worst, -1)
		b.spent.add(used, 1)
		b.unbounded = highest(b.unbounded, used.Unbounded)
	}
	if books.released != nil {
		close(books.released)
		books.released = nil
	}
}
