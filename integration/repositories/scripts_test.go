package repositories

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { harness.Main(m) }

// currentGit is where install.sh puts a recent Git and git-lfs.
func currentGit() string { return filepath.Join(harness.Tools(), "current-git", "bin") }

func TestRepository(t *testing.T) { harness.Scripts(t, "testdata/repository") }
func TestBaseline(t *testing.T)   { harness.Scripts(t, "testdata/baseline") }
func TestAccept(t *testing.T)     { harness.Scripts(t, "testdata/accept") }

func TestCapture(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"overlay", "copy"} {
		t.Run(kind, func(t *testing.T) {
			sandboxtest.NeedWorkspace(t, kind)
			harness.Scripts(t, "testdata/capture", "KIND="+kind)
		})
	}
}

func TestLFS(t *testing.T) {
	path := "PATH=" + harness.BinDir + ":" + os.Getenv("PATH") + ":" + currentGit()
	probe := exec.Command("git", "lfs", "version")
	if probe.Env = []string{path}; probe.Run() != nil {
		harness.Missing(t, "git-lfs")
	}
	harness.Scripts(t, "testdata/lfs", path)
}
