//go:build unix

package gate

import (
	"os"
	"syscall"
)

func hardLinked(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink > 1
}
