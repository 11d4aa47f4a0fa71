package worker_test

import (
	"os"
	"testing"

	"git-dst/isolate/provider"
	"git-dst/isolate/scripted"
	"git-dst/isolate/worker"
)

// TestRealServer proves the wire against a server that we did not write, not a
// model's skill. docs/providers.md says how to start one.
func TestRealServer(t *testing.T) {
	url := os.Getenv("DST_TEST_LLAMA_URL")
	if url == "" {
		t.Skip("set DST_TEST_LLAMA_URL to the address of a llama-server")
	}
	f := setUp(t, worker.Builtin, scripted.Steps())
	f.provider = provider.Provider{Name: "llama", BaseURL: url, Context: 8192, MaxOutput: 256, Price: &provider.Price{}}
	models, err := provider.ListModels(t.Context(), f.provider, "")
	if err != nil || len(models) == 0 {
		t.Fatalf("models %v: %v", models, err)
	}
	f.model = models[0].ID
	outcome := f.mustRun(worker.Job{Brief: "Run this command: whoami", Tools: []string{"shell"}})
	f.wantEvent(worker.Call, "whoami")
	f.wantEvent(worker.Output, "worker")
	spend := f.relay.Spend()
	if outcome.Report == "" || spend.Requests < 2 || spend.Estimated > 0 || spend.Usage.Cached == 0 || spend.Usage.Output == 0 || len(spend.Models) != 1 {
		t.Errorf("report %q, spend %+v", outcome.Report, spend)
	}
	t.Logf("report %q, spend %+v", outcome.Report, spend)
}
