package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// initPath is where a box sees this binary.
const initPath = "/run/dst/init"

// firstExtraFD is the descriptor that a child gets for its first extra file.
const firstExtraFD = 3

// maxArguments is bubblewrap's limit.
const maxArguments = 9000

// systemPaths are shared with every box. The rest of /etc is not: it holds secrets.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs", "/etc/protocols", "/etc/services",
}

// privatePaths lie under /usr but hold people's own projects and settings.
var privatePaths = []string{"/usr/src", "/usr/local/src", "/usr/local/etc", "/usr/home"}

// launch is a bubblewrap command line under construction.
type launch struct {
	args     []string
	files    []*os.File // the child's descriptors from firstExtraFD on
	overlays []overlay  // to mount before bubblewrap starts
	writable []string   // the host directories that the box can add to
}

func (l *launch) add(args ...string) { l.args = append(l.args, args...) }

// pass gives the child a descriptor that reads data, and returns its number.
func (l *launch) pass(data []byte) (string, error) {
	fd, err := unix.MemfdCreate("dst", unix.MFD_CLOEXEC)
	if err != nil {
		return "", err
	}
	f := os.NewFile(uintptr(fd), "memfd")
	l.files = append(l.files, f)
	_, err = f.WriteAt(data, 0)
	return strconv.Itoa(firstExtraFD + len(l.files) - 1), err
}

// describe turns spec into bubblewrap's arguments.
func (l *launch) describe(spec Spec, self string) error {
	// Programs such as PostgreSQL refuse to run as root, so root appears as a user.
	uid, gid := cmp.Or(os.Getuid(), 1000), cmp.Or(os.Getgid(), 1000)
	filter, err := l.pass(seccompFilter())
	if err != nil {
		return err
	}
	l.add("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL",
		"--uid", strconv.Itoa(uid), "--gid", strconv.Itoa(gid), "--hostname", "sandbox",
		"--die-with-parent", "--new-session", "--as-pid-1", "--seccomp", filter,
		"--proc", "/proc", "--dev", "/dev")

	mounts := slices.Concat(systemMounts(uid, gid, spec.Hide), []Mount{{Source: self, Target: initPath}}, spec.Mounts)
	slices.SortStableFunc(mounts, func(a, b Mount) int {
		return strings.Count(a.Target, "/") - strings.Count(b.Target, "/")
	})
	if err := checkMountPoints(mounts); err != nil {
		return err
	}
	for i, m := range mounts {
		if m.Kind == CopyOnWrite && spec.Scratch != "" {
			m.Kind, m.Layers, m.Source = Overlay, []string{m.Source}, filepath.Join(spec.Scratch, strconv.Itoa(i))
		}
		if err := l.mount(m, spec.Limits); err != nil {
			return fmt.Errorf("mount %s: %w", m.Target, err)
		}
	}
	for _, m := range mounts {
		if m.Sealed {
			l.add("--remount-ro", m.Target)
		}
	}
	l.add("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", cmp.Or(spec.Dir, Home), "--", initPath)
	if len(l.args) > maxArguments {
		return fmt.Errorf("the sandbox needs %d mounts, which is %w", len(mounts), ErrTooManyMounts)
	}
	return nil
}

func (l *launch) mount(m Mount, limits Limits) error {
	switch m.Kind {
	case ReadOnly, CopyOnWrite:
		l.add("--ro-bind", m.Source, m.Target)
	case Writable:
		l.writable = append(l.writable, m.Source)
		l.add("--bind", m.Source, m.Target)
	case Overlay:
		o := overlay{Layers: m.Layers, Dir: m.Source}
		l.overlays, l.writable = append(l.overlays, o), append(l.writable, o.upper())
		l.add("--bind", o.merged(), m.Target)
		return o.makeDirs()
	case Scratch:
		l.add("--size", strconv.FormatInt(limits.Memory, 10), "--tmpfs", m.Target)
	case Link:
		l.add("--symlink", m.Source, m.Target)
	case File:
		fd, err := l.pass(m.Data)
		l.add("--perms", "0444", "--file", fd, m.Target)
		return err
	}
	return nil
}

func systemMounts(uid, gid int, hide []string) []Mount {
	mounts := []Mount{
		{Kind: Scratch, Target: "/tmp"},
		{Kind: Scratch, Target: "/var/tmp"},
		{Kind: Scratch, Target: "/dev/shm"},
		{Kind: Scratch, Target: Home},
		{Kind: File, Target: "/etc/passwd", Data: fmt.Appendf(nil, "worker:x:%d:%d::%s:/bin/sh\n", uid, gid, Home)},
		{Kind: File, Target: "/etc/group", Data: fmt.Appendf(nil, "worker:x:%d:\n", gid)},
		{Kind: File, Target: "/etc/hosts", Data: []byte("127.0.0.1 localhost sandbox\n::1 localhost\n")},
	}
	if os.Getuid() == 0 {
		// Root needs no capability to change kernel settings.
		mounts = append(mounts, Mount{Source: "/proc/sys", Target: "/proc/sys"})
	}
	for _, path := range systemPaths {
		// A merged-/usr system has links here, and a link is cheaper than a mount.
		if target, err := os.Readlink(path); err == nil && strings.HasPrefix(strings.TrimPrefix(target, "/"), "usr/") {
			mounts = append(mounts, Mount{Kind: Link, Source: target, Target: path})
		} else if _, err := os.Stat(path); err == nil {
			mounts = append(mounts, Mount{Source: path, Target: path})
		}
	}
	for _, path := range slices.Concat(privatePaths, hide) {
		path, err := filepath.EvalSymlinks(path)
		if err != nil || !strings.HasPrefix(path, "/usr/") {
			continue
		}
		if entries, _ := os.ReadDir(path); len(entries) > 0 {
			mounts = append(mounts, Mount{Kind: Scratch, Target: path})
		}
	}
	return mounts
}
