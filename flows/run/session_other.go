//go:build !unix

package run

import "os/exec"

func ownSession(*exec.Cmd) {}
