package routing_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
	"git-dst/routing"
	"git-dst/routing/money"
)

const onePiece = `[[deliverables]]
brief = "Fix it"
scope = "pkg/"
checks = "true"
features = { operation = "fix", coupling = "local", clarity = "clear", risk = "low" }
`

// BenchmarkDecision times the whole of 'routing recommend', in turn with 'git rev-parse HEAD'.
// The cases make the summary large: all of one family, in 32 shapes, over two years.
func BenchmarkDecision(b *testing.B) {
	for _, cases := range []int{0, 100_000} {
		b.Run(fmt.Sprint("cases=", cases), func(b *testing.B) {
			u := harness.NewUser(b, scripted.FromBrief)
			u.Write("pkg/a.go", "package pkg\n")
			u.Write("plan.toml", onePiece)
			u.CommitAll()
			u.Run("dst", "config", "set", "--project", "access", "full-access")
			record(u, cases)
			u.Run("dst", "gc")
			if status := u.Run("dst", "routing", "status"); !strings.Contains(status, fmt.Sprintf(" %d accepted", cases/10*9)) {
				b.Fatalf("the cases are not recorded: %s", status)
			}
			if out := u.Run("dst", "routing", "recommend", "plan.toml"); strings.Contains(out, "record: ") != (cases > 0) {
				b.Fatalf("the decision does not rest on the cases: %s", out)
			}
			var ours, git harness.Timings
			for b.Loop() {
				for range 21 { // so that even one iteration gives a median
					ours.Run(u, u.Command("dst", "routing", "recommend", "plan.toml"))
					git.Run(u, u.Command("git", "rev-parse", "HEAD"))
				}
			}
			b.ReportMetric(0, "ns/op")
			ratio := ours.Wall() / git.Wall()
			measured := fmt.Sprintf("%.1f ms, %.2f x git rev-parse HEAD (%.2f x in processor time)", ours.Wall(), ratio, ours.CPU()/git.CPU())
			harness.Goal(b, fmt.Sprintf("routing recommend, %d cases", cases), measured, "10 x", ratio <= 10)
		})
	}
}

// record writes n cases into u's ledger, ten to a task, of which nine were accepted.
func record(u harness.User, n int) {
	r := rand.New(rand.NewPCG(1, 1))
	summary := routing.Summary{Family: randomCard(r).Family()}
	u.Must(u.Clone().Ledger.Update(func(tx *ledger.Tx) error {
		for range n / 10 {
			id, page := fmt.Sprintf("%08x", r.Uint32()), routingstore.Page{Entries: map[string]*routingstore.Entry{}}
			for i, outcome := range append(slices.Repeat([]routing.Outcome{routing.Accepted}, 9), routing.Rework) {
				at := time.Now().Add(-time.Hour - time.Duration(r.Int64N(int64(2*365*24*time.Hour))))
				one := routing.Case{
					ID: fmt.Sprint(id, "/", i), Card: randomCard(r), Executor: routing.Worker,
					Verdicts: []routing.Verdict{{Outcome: outcome, At: at}}, Cost: new(money.Amount(r.IntN(20_000))),
				}
				summary.Record(one)
				page.Entries[fmt.Sprint(i)] = &routingstore.Entry{Cases: []routing.Case{one}}
			}
			if err := routingstore.Edit(tx).PutPage(id, page); err != nil {
				return err
			}
		}
		return routingstore.Edit(tx).PutSummary(&summary)
	}))
}

func randomCard(r *rand.Rand) routing.Card {
	pick := func(values ...string) string { return values[r.IntN(len(values))] }
	return routing.Card{
		Kind: routing.Implementation, Setup: routing.Setup{Runtime: "builtin", Model: "deepseek-flash", Effort: "high"},
		Features: routing.Features{
			Domain: "go", Operation: "fix", Clarity: "clear", Localization: pick("known", "partial"), Coupling: pick("local", "component"),
			Verification: pick("tests", "reproducer"), Risk: pick("low", "medium"), ScopeSize: pick("small", "medium"),
		},
	}
}
