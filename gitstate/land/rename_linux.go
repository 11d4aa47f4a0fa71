package land

import (
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

func exchangeAtomically(root *os.Root, a, b string) error {
	return renameWith(root, a, b, unix.RENAME_EXCHANGE)
}

func renameIfVacant(root *os.Root, from, to string) error {
	return renameWith(root, from, to, unix.RENAME_NOREPLACE)
}

// renameWith renames within one directory. It returns errors.ErrUnsupported where the file system lacks flag.
func renameWith(root *os.Root, from, to string, flag uint) error {
	dir, err := root.Open(path.Dir(from))
	if err != nil {
		return err
	}
	defer dir.Close()
	fd := int(dir.Fd())
	switch err := unix.Renameat2(fd, path.Base(from), fd, path.Base(to), flag); {
	case err == nil:
		return nil
	case errors.Is(err, unix.EINVAL):
		return errors.ErrUnsupported
	default:
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
}

// hasWriter reports whether any process has file open for writing, which is when Linux refuses a read lease on it.
func hasWriter(file string) bool {
	var fs unix.Statfs_t
	// A network file system refuses a lease for reasons of its own.
	if unix.Statfs(file, &fs) != nil || isRemote(uint32(fs.Type)) {
		return false
	}
	f, err := os.OpenFile(file, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer f.Close() // which ends the lease
	_, err = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}

func isRemote(magic uint32) bool {
	return magic == unix.NFS_SUPER_MAGIC || magic == unix.CIFS_SUPER_MAGIC || magic == unix.SMB2_SUPER_MAGIC
}
