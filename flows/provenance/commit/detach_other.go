//go:build !unix

package commit

import "os/exec"

func detach(*exec.Cmd) {}
