//go:build unix

package repo

import (
	"os"
	"syscall"
)

// links counts the names that a file has.
func links(info os.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }
