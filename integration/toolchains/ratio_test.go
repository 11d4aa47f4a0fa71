package toolchains_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

// project is an entry of the file that DST_BENCH_PROJECTS names.
type project struct {
	Dir   string // a clean work tree with its dependencies installed
	Check string
	Edit  string // a command that changes a source file, differently for each $N
}

// BenchmarkCheck compares a check in the sandbox with the same check on the
// host, after the same edit. Each iteration is one more attempt; an untimed first
// one warms both sides. The edits are made in the work tree, and undone.
func BenchmarkCheck(b *testing.B) {
	file := os.Getenv("DST_BENCH_PROJECTS")
	if file == "" {
		b.Skip("DST_BENCH_PROJECTS names no list of projects; see docs/development.md")
	}
	var list struct{ Project []project }
	if _, err := toml.DecodeFile(file, &list); err != nil {
		b.Fatal(err)
	}
	for _, p := range list.Project {
		for _, kind := range workspaces {
			b.Run(filepath.Base(p.Dir)+"/"+kind, func(b *testing.B) { p.compare(b, kind) })
		}
	}
}

func (p project) compare(b *testing.B, kind string) {
	// The real home has the dependencies; only git-dst's own settings and state are scratch.
	u := harness.NewUser(b, scripted.FromBrief).In(p.Dir)
	u.Env = slices.Concat(os.Environ(), []string{"DEEPSEEK_API_KEY=" + harness.Key, "PYTHONDONTWRITEBYTECODE=",
		"XDG_CONFIG_HOME=" + u.Home + "/.config", "XDG_STATE_HOME=" + u.Home + "/.local/state"})
	if u.Run("git", "status", "--porcelain", "--untracked-files=no") != "" {
		b.Fatalf("%s has uncommitted changes, which the benchmark would undo", p.Dir)
	}
	u.Run("dst", "config", "set", "workspace", kind)
	p.attempt(u)
	var hosts, sandboxes, ratios []float64
	for b.Loop() {
		host, sandbox := p.attempt(u)
		hosts, sandboxes, ratios = append(hosts, host), append(sandboxes, sandbox), append(ratios, sandbox/host)
	}
	b.ReportMetric(0, "ns/op")
	what, ratio := fmt.Sprintf("check, %s, %s", filepath.Base(p.Dir), kind), harness.Median(ratios)
	measured := fmt.Sprintf("%.2f s, %.2f x the host (%.2f s)", harness.Median(sandboxes), ratio, harness.Median(hosts))
	if kind == "overlay" {
		harness.Goal(b, what, measured, "1.2 x", ratio <= 1.2)
	} else {
		harness.Row(what, measured, "no goal")
	}
}

// attempt makes a new edit on both sides, and returns the seconds that checking it took on each.
func (p project) attempt(u harness.User) (host, sandbox float64) {
	timed := func(name string, args ...string) float64 {
		start := time.Now()
		u.Run(name, args...)
		return time.Since(start).Seconds()
	}
	edit := fmt.Sprintf("N=%d; %s", time.Now().UnixNano(), p.Edit)
	u.Run("dst", "run", "-w", "--check", p.Check, "Edit\n$ "+edit)
	sandbox = timed("dst", "check") // all of it: the workspace, the sandbox and the ledger too
	u.Run("dst", "reject")

	defer u.Run("git", "restore", ".")
	u.Run("sh", "-c", edit)
	return timed("sh", "-c", p.Check), sandbox
}
