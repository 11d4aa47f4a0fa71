package doctor

import (
	"os"
	"strings"
	"testing"

	"git-dst/isolate/worker"
)

func TestTestedVersionsArePinnedAndDocumented(t *testing.T) {
	for _, rt := range []worker.Runtime{worker.Codex, worker.Claude} {
		pkg, version := tested(rt)
		for file, want := range map[string]string{
			"../../../isolate/worker/testdata/agents/package.json": `"` + pkg + `": "` + version + `"`,
			"../../../docs/workers.md":                             "| " + version + " |",
		} {
			if text, err := os.ReadFile(file); err != nil || !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %s (%v)", file, want, err)
			}
		}
	}
}

func TestOnlyAnOlderAgentIsNoted(t *testing.T) {
	_, current := tested(worker.Codex)
	for version, want := range map[string]Status{"0.99.0": Note, current + "-alpha.1": Note, current: OK, "100.0.0": OK, "1-nightly": OK} {
		if got := checkAgentVersion(worker.Codex, version); got.Status != want {
			t.Errorf("%s: %+v, want %s", version, got, want)
		}
	}
}
