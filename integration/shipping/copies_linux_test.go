package shipping_test

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/scripted"
)

var withoutOverlays = flag.String("without-overlays", "./isolate/sandbox ./isolate/workspace -run Overlay",
	"the `arguments` of the 'go test' that runs where overlays are refused")

// refuseOverlays has the kernel deny, to whatever the test starts from now on, the namespace in which
// overlays are mounted. Bubblewrap always asks for a network or PID namespace too, and still gets its own.
func refuseOverlays(t *testing.T) {
	runtime.LockOSThread() // the filter is this thread's, and the thread ends with the test
	const offsetNumber, offsetFlags = 0, 16
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offsetNumber},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_CLONE, Jf: 4},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offsetFlags},
		{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.CLONE_NEWUSER | unix.CLONE_NEWNS, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Fatal(errno)
	}
}

func TestWhereOverlaysAreRefusedTestsPassAndSayWhatTheySkipped(t *testing.T) {
	t.Parallel()
	refuseOverlays(t)
	u := harness.NewUser(t, scripted.FromBrief)
	u.Contains(u.Run("dst", "doctor"), "copies")
	u.Contains(u.Run("dst", "demo"), "PASS")

	list := filepath.Join(t.TempDir(), "skipped")
	dev := developer(t).With("DST_TEST_SKIPPED="+list, "DST_TEST_BIN="+harness.BinDir)
	t.Log(dev.Run("go", append([]string{"test", "-count=1"}, strings.Fields(*withoutOverlays)...)...))
	skipped, err := os.ReadFile(list)
	dev.Must(err)
	t.Logf("%s", skipped)
	dev.Match(string(skipped), `skipped Test\S+ \(no overlays: `)
}

func TestNothingIsSkippedWhereTheProgramHasOverlays(t *testing.T) {
	t.Parallel()
	report := harness.NewUser(t, scripted.FromBrief).Run("dst", "doctor")
	if strings.Contains(report, "copies") == sandboxtest.HasOverlays() {
		t.Errorf("the tests find overlays: %v. The program says:\n%s", sandboxtest.HasOverlays(), report)
	}
}
