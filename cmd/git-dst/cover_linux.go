//go:build cover

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// This file is only in the build that 'make cover' measures. Such a build complains
// as it starts if it has nowhere to write its counters, which is so in every sandbox,
// and the complaint would pass for the sandbox's own error. Go initializes variables
// before it complains, and runs init afterwards.
var stderr = muteStderr()

func init() { os.Stderr = stderr }

func muteStderr() (original *os.File) {
	if unix.Access(os.Getenv("GOCOVERDIR"), unix.W_OK) != nil {
		_ = os.Unsetenv("GOCOVERDIR") // or it would complain again as it exits
	}
	original, os.Stderr = os.Stderr, nil
	return original
}
