package repositories

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

func TestASaveTimedToTheDraftSurvivesAccept(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t, scripted.FromBrief)
	// The file is large, so that its draft takes a while to write.
	u.Write("file", strings.Repeat("a line of the file\n", 400_000))
	u.CommitAll()
	u.Run("dst", "run", "-w", "Edit\n$ sed -i 1s/.*/worker/ file")

	watcher, err := fsnotify.NewWatcher()
	u.Must(err)
	defer watcher.Close()
	u.Must(watcher.Add(u.Dir))
	saved := make(chan error, 1)
	go func() {
		for event := range watcher.Events {
			if strings.HasPrefix(filepath.Base(event.Name), ".git-dst-") {
				f, err := os.OpenFile(filepath.Join(u.Dir, "file"), os.O_WRONLY|os.O_APPEND, 0)
				if err == nil {
					_, _ = f.WriteString("saved\n") // the file's end is checked below
					err = f.Close()
				}
				saved <- err
				return
			}
		}
	}()
	out, err := u.Command("dst", "accept", "--allow-failed").CombinedOutput()
	if err != nil {
		u.Contains(string(out), "is not accepted yet: file changed meanwhile", "'git dst accept --allow-failed ")
		u.Run("dst", "accept")
	}
	u.Must(<-saved)
	if got := u.Sh("head -1 file; tail -1 file; git status --porcelain"); got != "worker\nsaved\n M file" {
		t.Errorf("the file's ends and the status are %q, after\n%s", got, out)
	}
}
