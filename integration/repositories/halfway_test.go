package repositories

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

func TestNextCommandCompletesAKilledAccept(t *testing.T) {
	t.Parallel()
	const files = 200
	u := harness.NewUser(t, scripted.FromBrief)
	u.Write("old/file", "old\n")
	u.CommitAll()
	u.Run("dst", "run", "-w", fmt.Sprintf("Write\n$ rm -r old; mkdir new; for i in $(seq -w %d); do echo worker >new/$i; done", files))

	// While the ledger is locked, accept cannot get past writing files, however late the kill comes.
	ledger := flock.New(filepath.Join(u.Clone().Dir, "ledger.lock"))
	u.Must(ledger.Lock())
	accept := u.Start(u.Command("dst", "accept", "--allow-failed", "--allow", "new"))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
		if _, err := os.Stat(filepath.Join(u.Dir, "new/002")); err == nil {
			break
		}
	}
	harness.Kill(accept)
	_ = ledger.Unlock()
	t.Logf("killed with %s of %d files written", u.Run("sh", "-c", "ls new | wc -l"), files)

	u.Write("new/001", "mine\n")
	u.Write("new/200", "mine\n")
	u.Contains(u.Dst(0, "", "status"), "An accept was interrupted", "is not accepted yet: new/001, new/200 changed meanwhile",
		"'git dst accept --allow-failed --allow new ")
	got := strings.Fields(u.Run("sh", "-c", "ls; find new -type f -exec cat {} + | sort | uniq -c"))
	if want := fmt.Sprintf("new 2 mine %d worker", files-2); strings.Join(got, " ") != want {
		t.Errorf("the work tree has %q, want %q", got, want)
	}
	u.Dst(73, "conflicts with your uncommitted new/001, new/200", "accept")
	u.Run("rm", "new/001", "new/200")
	u.Run("dst", "accept")
	u.Contains(u.Run("dst", "show"), "accepted")
}

func TestAcceptNeverStopsHalfwayForAPermission(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may write anywhere")
	}
	t.Parallel()
	u := harness.NewUser(t, scripted.FromBrief)
	u.Write("first", "base\n")
	u.Write("locked/file", "base\n")
	u.CommitAll()
	u.Run("dst", "run", "-w", "Edit\n$ echo edit | tee first locked/file")
	u.Run("chmod", "a-w", "locked")
	out, err := u.Command("dst", "accept").CombinedOutput()
	if status := u.Run("git", "status", "--porcelain"); err == nil || status != "" || !strings.Contains(string(out), "permission denied; nothing was changed") {
		t.Errorf("accept: %v\n%s\nstatus: %s", err, out, status)
	}
}
