package agents_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"git-dst/integration/harness"
)

// TestMain runs the tests again where loopback is the only network.
func TestMain(m *testing.M) {
	const inside = "DST_TEST_OFFLINE"
	if os.Getenv(inside) != "" {
		harness.Main(m)
	}
	cmd := exec.Command("bwrap", append([]string{"--dev-bind", "/", "/", "--unshare-user", "--unshare-net", "--die-with-parent", "--setenv", inside, "1"}, os.Args...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "in a private network namespace:", err)
		os.Exit(1)
	}
}
