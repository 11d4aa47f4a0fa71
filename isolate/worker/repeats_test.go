package worker

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

func TestReadingManyFilesAgainInOneStepIsNoCircle(t *testing.T) {
	l := &loop{out: json.NewEncoder(io.Discard), tools: tool.Set{Names: []string{tool.Read}, Limit: 1000}}
	calls := make([]wire.ToolCall, 2*stopRepeats)
	for i := range calls {
		calls[i].Function = wire.FunctionCall{Name: tool.Read, Arguments: `{"path":"` + strings.Repeat("a", i+1) + `"}`}
	}
	for want := range 3 {
		if err := l.runTools(t.Context(), calls); err != nil || l.repeats.streak() != want {
			t.Errorf("a streak of %d, want %d: %v", l.repeats.streak(), want, err)
		}
	}
}
