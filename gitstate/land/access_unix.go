//go:build unix

package land

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func canWrite(dir string) error {
	if err := unix.Access(dir, unix.W_OK|unix.X_OK); err != nil {
		return &fs.PathError{Op: "write in", Path: dir, Err: err}
	}
	return nil
}
