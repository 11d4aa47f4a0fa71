package workspace

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

const opaqueAttribute = "user.overlay.opaque"

func isOpaque(dir string) bool {
	_ = unlock(dir) // the attribute needs read permission; listing dir reports a failure
	value := make([]byte, 1)
	n, _ := unix.Lgetxattr(dir, opaqueAttribute, value)
	return n == 1 && value[0] == 'y'
}

func makeOpaque(dir string) error { return unix.Lsetxattr(dir, opaqueAttribute, []byte("y"), 0) }

func makeWhiteout(path string) error { return unix.Mknod(path, unix.S_IFCHR, 0) }

func stampOf(path string) (stamp, error) {
	var st unix.Stat_t
	if err := unix.Lstat(path, &st); err != nil {
		return stamp{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	return stamp{Inode: st.Ino, Changed: st.Ctim.Nano(), Dir: st.Mode&unix.S_IFMT == unix.S_IFDIR}, nil
}
