//go:build !unix

package tool

import "os/exec"

// killAsGroup has nothing to do where no worker runs.
func killAsGroup(*exec.Cmd) {}
