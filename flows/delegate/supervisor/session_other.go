//go:build !unix

package supervisor

import "os/exec"

func ownSession(*exec.Cmd) {}
