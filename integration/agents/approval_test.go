package agents_test

import (
	"testing"
)

func TestCodexChangesNoFileWithoutApproval(t *testing.T) {
	t.Parallel()
	c := attached(t, "codex")
	approval, accept := c.options, c.tool("review", verdicts("a", "accept"))

	c.options = []string{"-s", "read-only"}
	sent := c.ask(false, c.tool("plan", planOf(deliverable("a", "echo 1 >a.go"))), accept)
	c.Contains(sent[1].ToolOutput, "a: ready")
	c.Contains(sent[2].ToolOutput, "approval")
	c.wantChanges("")

	c.options = approval
	c.Contains(c.ask(true, accept)[1].ToolOutput, "1 accepted")
	c.wantChanges("?? a.go")
}

func TestOnlyAToolThatSaysSoChangesFiles(t *testing.T) {
	t.Parallel()
	for _, tool := range project(t).Connect().Tools() {
		hints := tool.Annotations
		destructive := !hints.ReadOnlyHint && (hints.DestructiveHint == nil || *hints.DestructiveHint)
		if destructive != (tool.Name == "review") {
			t.Errorf("%s: destructive is %v", tool.Name, destructive)
		}
	}
}
