//go:build unix

package commit

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach frees cmd from the terminal, and from the pipes that Git leaves open in a
// hook: a push does not end while anyone holds the one to its transport.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd") // every system that we build for has it
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}
