package sandboxtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryOverlay mounts an overlay without any code of the sandbox's, so that a fault there fails tests and skips none.
func tryOverlay() error {
	dir, err := os.MkdirTemp("", "dst-overlay-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := unix.Setxattr(dir, "user.probe", []byte("y"), 0); err != nil {
		return fmt.Errorf("set an extended attribute: %w", err)
	}
	cmd := exec.Command("sh", "-ec", `mkdir lower upper work merged; trap 'chmod -R u+rwx work' EXIT
		mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work,userxattr,volatile overlay merged`)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(string(out), "\n")
		return errors.New(cmp.Or(first, err.Error()))
	}
	return nil
}
