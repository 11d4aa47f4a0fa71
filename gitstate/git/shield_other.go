//go:build !unix

package git

import "os/exec"

func shield(*exec.Cmd) {}
