package routing_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"git-dst/flows/casebook"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
	"git-dst/routing"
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
			record(b, u, cases)
			u.Run("dst", "gc")
			if status := u.Run("dst", "routing", "status"); !strings.Contains(status, fmt.Sprintf(" %d accepted", cases/10*9)) {
				b.Fatalf("the cases are not recorded: %s", status)
			}
			if out := u.Run("dst", "routing", "recommend", "plan.toml"); strings.Contains(out, "record: ") != (cases > 0) {
				b.Fatalf("the decision does not rest on the cases: %s", out)
			}
			var ours, git timings
			for b.Loop() {
				ours.run(u, "dst", "routing", "recommend", "plan.toml")
				git.run(u, "git", "rev-parse", "HEAD")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours.wall), "ms/decision")
			b.ReportMetric(median(ours.wall)/median(git.wall), "x-rev-parse")
			b.ReportMetric(median(ours.cpu)/median(git.cpu), "x-rev-parse-cpu")
		})
	}
}

type timings struct{ wall, cpu []time.Duration }

func (t *timings) run(u harness.User, name string, args ...string) {
	cmd, began := u.Command(name, args...), time.Now()
	if err := cmd.Run(); err != nil {
		u.T.Fatal(err)
	}
	t.wall, t.cpu = append(t.wall, time.Since(began)), append(t.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
}

// median is in milliseconds.
func median(times []time.Duration) float64 { return harness.Median(times).Seconds() * 1000 }

// record writes n cases into u's ledger, ten to a task, of which nine were accepted.
func record(b *testing.B, u harness.User, n int) {
	dirs, _ := filepath.Glob(filepath.Join(u.Home, ".local/state/git-dst/*/clone.git"))
	c := clone.Open(dirs[0], object.SHA1)
	defer c.Close()
	r := rand.New(rand.NewPCG(1, 1))
	summary := routing.Summary{Family: randomCard(r).Family()}
	err := c.Ledger.Update(func(tx *ledger.Tx) error {
		for range n / 10 {
			id, page := fmt.Sprintf("%08x", r.Uint32()), casebook.Page{Entries: map[string]*casebook.Entry{}}
			for i, outcome := range append(slices.Repeat([]routing.Outcome{routing.Accepted}, 9), routing.Rework) {
				at := time.Now().Add(-time.Hour - time.Duration(r.Int64N(int64(2*365*24*time.Hour))))
				one := routing.Case{
					ID: fmt.Sprint(id, "/", i), Card: randomCard(r), Executor: routing.Worker,
					Verdicts: []routing.Verdict{{Outcome: outcome, At: at}}, Cost: new(routing.Micros(r.IntN(20_000))),
				}
				summary.Record(nil, one)
				page.Entries[fmt.Sprint(i)] = &casebook.Entry{Cases: []routing.Case{one}}
			}
			if err := casebook.Edit(tx).PutPage(id, page); err != nil {
				return err
			}
		}
		return casebook.Edit(tx).PutSummary(&summary)
	})
	if err != nil {
		b.Fatal(err)
	}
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
