//go:build unix

package land

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func canWrite(dir string) error {
	if err := unix.Access(dir, unix.W_OK|unix.X_OK); err != nil {
		return &fs.PathError{Op: "write in", Path: dir, Err: err}
	}
	return nil
}

// lockForChildren locks f until every process that has it open has closed it.
func lockForChildren(f *os.File) error { return unix.Flock(int(f.Fd()), unix.LOCK_EX) }
