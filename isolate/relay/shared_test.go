package relay

import (
	"context"
	"errors"
	"testing"
	"time"

	"git-dst/isolate/provider"
)

func TestACapHoldsAcrossThoseWhoShareIt(t *testing.T) {
	dir := t.TempDir()
	tokens := func(n int64) Spend { return spendOf(provider.Usage{Input: n}, nil) }
	open := func(spentBefore int64) *Budget {
		b, err := OpenBudget("task", Limit{Tokens: 1000}, dir, "t", func() (Spend, error) { return tokens(spentBefore), nil })
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	ask := func(b *Budget, n int64, patience time.Duration, want error) reservation {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		r, err := reserve(ctx, []*Budget{b}, demand{usage: provider.Usage{Input: n}})
		if !errors.Is(err, want) {
			t.Fatalf("room for %d tokens: %v, want %v", n, err, want)
		}
		return r
	}
	first, second := open(100), open(100)
	held := ask(first, 600, time.Minute, nil)
	ask(second, 301, 3*shareRetry, context.DeadlineExceeded)
	held.settle(tokens(200))
	first.Close()
	ask(second, 701, time.Minute, ErrCap)

	// What a dead process had reserved is spent.
	dead := open(300)
	ask(dead, 400, time.Minute, nil)
	time.AfterFunc(2*shareRetry, func() { _ = dead.share.own.Unlock() })
	ask(second, 301, time.Minute, ErrCap)
	ask(second, 300, time.Minute, nil).settle(Spend{})
	second.Close()

	// Once all have left, the record of what was spent is the only truth.
	last := open(350)
	defer last.Close()
	ask(last, 650, time.Minute, nil)
}
