package worker_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/scripted"
	"git-dst/isolate/worker"
	"git-dst/routing/money"
)

const key = "sk-dummy-0123456789abcdef"

func TestMain(m *testing.M) {
	sandbox.Main(worker.Serve)
	// Only the pinned agents may be found, never this machine's own.
	agents, err := filepath.Abs("../../bin/agents/node_modules/.bin")
	if err != nil {
		panic(err)
	}
	pinned = map[worker.Runtime]worker.Program{}
	path := os.Getenv("PATH")
	_ = os.Setenv("PATH", agents)
	for _, rt := range []worker.Runtime{worker.Builtin, worker.Codex, worker.Claude} {
		if p, err := worker.Locate(rt); err == nil {
			pinned[rt] = p
		}
	}
	_ = os.Setenv("PATH", path)
	os.Exit(m.Run())
}

var pinned map[worker.Runtime]worker.Program

// fixture is a tree, a provider and a runtime. Each run gets a new box and relay.
type fixture struct {
	*testing.T
	program  worker.Program
	tree     string
	server   *scripted.Server
	provider provider.Provider
	model    string
	limit    money.Amount
	on       func(worker.Event)

	relay  *relay.Relay
	events []worker.Event
}

func setUp(t *testing.T, rt worker.Runtime, script scripted.Script) *fixture {
	t.Helper()
	program, ok := pinned[rt]
	if !ok && os.Getenv("CI") == "" {
		t.Skipf("%s is not in bin/agents; 'make test' installs it", rt)
	} else if !ok {
		t.Fatalf("%s is not in bin/agents", rt)
	}
	server, err := scripted.Start(script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	f := &fixture{T: t, program: program, tree: t.TempDir(), server: server, provider: provider.DeepSeek(), model: "deepseek-flash", limit: money.Dollar}
	f.provider.BaseURL, f.provider.AnthropicURL = server.URL, server.URL
	git := exec.Command("git", "init", "--quiet", "--template=", f.tree)
	git.Env = []string{}
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, out)
	}
	return f
}

func (f *fixture) box(readOnly bool) *sandbox.Box {
	f.Helper()
	const dir = `/work/my "project".d`
	tree := sandbox.Mount{Kind: sandbox.Writable, Source: f.tree, Target: dir}
	if readOnly {
		tree.Kind = sandbox.ReadOnly
	}
	box, err := sandbox.Start(f.Context(), sandbox.Spec{
		Mounts: append(f.program.Mounts(), tree), Dir: dir, Ports: []int{relay.Port},
		Env: []string{"PATH=/project/tools:" + sandbox.SystemPath},
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { box.Close() })
	return box
}

func (f *fixture) run(ctx context.Context, job worker.Job) (worker.Outcome, error) {
	f.Helper()
	job.Model, job.Effort, job.Wire = f.model, provider.Max, f.provider.Wire
	job.Limits = f.provider.Model(job.Model)
	f.events = nil
	f.relay = relay.New(relay.Config{
		Provider: f.provider, Model: job.Model, Effort: job.Effort, Key: key,
		Budgets: []*relay.Budget{relay.NewBudget("attempt", relay.Limit{Cost: f.limit}, relay.Spend{})},
	})
	defer f.relay.Close()
	box := f.box(job.ReadOnly)
	defer box.Close()
	server := http.Server{Handler: f.relay}
	defer server.Close()
	go func() { _ = server.Serve(box.Listener(relay.Port)) }()
	return f.program.Run(ctx, box, job, func(e worker.Event) {
		f.events = append(f.events, e)
		if f.on != nil {
			f.on(e)
		}
	})
}

func (f *fixture) mustRun(job worker.Job) worker.Outcome {
	f.Helper()
	outcome, err := f.run(f.Context(), job)
	if err != nil {
		f.Fatalf("%v\nevents: %+v", err, f.events)
	}
	return outcome
}

func (f *fixture) write(name, content string) {
	f.Helper()
	path := filepath.Join(f.tree, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		f.Fatal(err)
	}
}

// wantFile compares a file of the tree; one that is absent counts as empty.
func (f *fixture) wantFile(name, want string) {
	f.Helper()
	if got, _ := os.ReadFile(filepath.Join(f.tree, name)); string(got) != want {
		f.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (f *fixture) wantEvent(kind worker.Kind, text string) {
	f.Helper()
	if !slices.ContainsFunc(f.events, func(e worker.Event) bool { return e.Kind == kind && strings.Contains(e.Text, text) }) {
		f.Errorf("no %s event with %q in %+v", kind, text, f.events)
	}
}

func (f *fixture) wantIn(text string, wants ...string) {
	f.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			f.Errorf("%q is not in %.2000q", want, text)
		}
	}
}

func (f *fixture) lastRequest() scripted.Request {
	requests := f.server.Requests()
	return requests[len(requests)-1]
}
