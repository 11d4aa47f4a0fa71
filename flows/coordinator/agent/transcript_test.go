package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"git-dst/flows/coordinator/agent"
	"git-dst/isolate/provider"
)

func TestTokens(t *testing.T) {
	const (
		earlier = `{"type":"assistant","message":{"id":"a","usage":{"input_tokens":999}}}` + "\n"
		claude  = `{"type":"assistant","message":{"id":"b","usage":{"input_tokens":5,"cache_creation_input_tokens":5,"cache_read_input_tokens":70,"output_tokens":3}}}` + "\n"
		codex   = `{"type":"token_usage_record","payload":{"response_id":"c","usage":{"input_tokens":80,"cached_input_tokens":70,"output_tokens":3}}}` + "\n"
		noise   = `{"type":"user","message":{"usage":{"input_tokens":999}}}` + "\n" + `not "usage"` + "\n"
	)
	file, from := filepath.Join(t.TempDir(), "transcript"), int64(len(earlier))
	if _, _, err := agent.Tokens(file, 0); err == nil {
		t.Error("a missing transcript was counted")
	}
	for lines, known := range map[string]bool{claude + claude + noise: true, noise + codex: true, noise: false} {
		if err := os.WriteFile(file, []byte(earlier+lines+`{"type":"assis`), 0o600); err != nil {
			t.Fatal(err)
		}
		got, end, err := agent.Tokens(file, from)
		if (err == nil) != known || known && (got != provider.Usage{Cached: 70, Input: 10, Output: 3} || end != from+int64(len(lines))) {
			t.Errorf("%s: got %+v up to %d, %v", lines, got, end, err)
		}
	}
}
