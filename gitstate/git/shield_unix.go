//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// shield keeps the terminal's signals from cmd.
func shield(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
