package view

import "syscall"

// makeWhiteout marks path as deleted, in the overlay file system's way.
func makeWhiteout(path string) error { return syscall.Mknod(path, syscall.S_IFCHR, 0) }
