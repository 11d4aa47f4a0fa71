package relay

import (
	"context"
	"errors"
	"net/http"
	"time"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
)

// forward sends c until the provider answers it or trying again is pointless.
// Retrying here gives every runtime the same patience. It returns an error
// only if nothing has been written to w.
func (r *Relay) forward(ctx context.Context, w http.ResponseWriter, c *call) error {
	for try := 1; ; try++ {
		err := r.exchange(ctx, w, c)
		f, failed := errors.AsType[*failure](err)
		switch {
		case !failed:
			return err
		case f.tries() == 0 || c.Free() || ctx.Err() != nil:
			return f.cause
		case try >= f.tries():
			return r.stop(f.cause)
		}
		pause := f.pause(try)
		if r.config.OnRetry != nil {
			r.config.OnRetry(f.cause, pause)
		}
		if f.status() == http.StatusTooManyRequests {
			r.config.Pacer.pause(pause)
		} else if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// exchange makes one try: through the pacer, within the budgets.
func (r *Relay) exchange(ctx context.Context, w http.ResponseWriter, c *call) error {
	if err := r.Err(); err != nil {
		return err
	}
	url, err := c.Wire.URL(r.config.Provider, c.Path)
	if err != nil {
		return r.stop(err)
	}
	leave, err := r.config.Pacer.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if c.Free() {
		return r.send(ctx, w, c, url, 0, func(*wire.Meter) {})
	}

	// Reserve at the peak price: the peak may begin while the request waits.
	held, err := reserve(ctx, r.config.Budgets, demand{r.config.Model, r.model.Price.Dearest(), r.worstCase(c)})
	if errors.Is(err, ErrCap) {
		return r.stop(err)
	} else if err != nil {
		return err
	}
	settled := func(Spend) {}
	if r.config.OnSend != nil {
		if settled, err = r.config.OnSend(estimate(held.worst.Usage, r.model.Price)); err != nil {
			held.settle(Spend{})
			return r.stop(err)
		}
	}
	price := r.model.PriceAt(time.Now())
	return r.send(ctx, w, c, url, held.limit, func(m *wire.Meter) { settled(r.charge(c, held, price, m)) })
}

// estimate is what a request is charged if its usage never comes.
func estimate(worst provider.Usage, price *provider.Price) Spend {
	s := spendOf(worst, price.Dearest())
	s.Estimated = 1
	return s
}

// charge settles a reservation by what m read, and returns that; m is nil if nothing was billed.
func (r *Relay) charge(c *call, held reservation, price *provider.Price, m *wire.Meter) Spend {
	if m == nil {
		held.settle(Spend{})
		return Spend{}
	}
	usage, reported := m.Usage()
	used := spendOf(usage, price)
	if worst := held.worst.Usage; !reported { // running totals may have passed the worst case already
		used = estimate(provider.Usage{Input: max(worst.Input, usage.Cached+usage.Input), Output: max(worst.Output, usage.Output)}, price)
	}
	if model := m.Model(); model != "" {
		used.Models = []string{model}
	}
	if n := m.Unbounded(held.limit); n > 0 {
		used.Unbounded = map[string]int64{r.config.Model: n}
	}
	held.settle(used)

	r.notify.Lock()
	defer r.notify.Unlock()
	r.mu.Lock()
	r.spend = r.spend.Add(used)
	if reported {
		r.last = measure(c.Prompt(), usage)
	}
	r.mu.Unlock()
	if r.config.OnSpend != nil {
		r.config.OnSpend(used)
	}
	return used
}
