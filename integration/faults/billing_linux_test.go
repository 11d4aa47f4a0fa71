package faults_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"git-dst/routing/money"
)

func TestReasoningThatOnlyTheTotalHasCountsTowardsTheCap(t *testing.T) {
	t.Parallel()
	var billed atomic.Int64
	p, _ := billing(t, func(w http.ResponseWriter, _ *http.Request, n int64) {
		if billed.Add(10*4010) > int64(money.Dollar) {
			w.WriteHeader(http.StatusPaymentRequired)
			return
		}
		fmt.Fprintf(w, toolCall+"data: [DONE]\n\n", n, `,"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":4110}`)
	})
	p.fails([]string{"run", "--max-cost", "0.20", "--max-task-cost", "0.20", "Look"}, "spending cap reached")
	// A new process knows from the task's record how long this model thinks.
	before := billed.Load()
	p.fails([]string{"rework", "Go on"}, "spending cap reached: the task")
	if bill, reported := money.Amount(billed.Load()), p.Tasks()[0].Spend.Cost; bill > 200_000 || bill < 100_000 || reported != bill || billed.Load() != before {
		t.Errorf("%v was billed, %v of it before the rework, and %v reported", bill, money.Amount(before), reported)
	}
}
