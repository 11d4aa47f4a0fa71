package repositories

import (
	"encoding/json"
	"strings"
	"testing"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

func TestIgnoredFilesThatAnOlderVersionDidNotKeep(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t, scripted.FromBrief)
	u.Write(".gitignore", "*.log\n")
	u.CommitAll()
	u.Run("dst", "run", "-w", "Log\n$ echo one >a.log")
	_, err := store.Update(u.Clone().Ledger, u.Recorded("").ID, func(_ *ledger.Tx, t *task.Task) error {
		a := t.Deliverables[0].Last()
		a.IgnoredFiles = task.IgnoredFiles{}
		return json.Unmarshal([]byte(`{"ignored": ["a.log"]}`), a) // all that was stored of them
	})
	u.Must(err)

	shown := u.Run("dst", "show")
	u.Contains(shown, "ignored  a.log  (left out, and not kept)")
	if strings.Contains(shown, "--allow") || strings.Contains(shown, "kept beside") {
		t.Errorf("it offers a file that was not kept:\n%s", shown)
	}
	u.Dst(64, "no result changes or keeps a file there", "accept", "--allow", "a.log")
	if accepted := u.Run("dst", "accept"); strings.Contains(accepted, "still kept") {
		t.Errorf("it claims to keep the file:\n%s", accepted)
	}
}
