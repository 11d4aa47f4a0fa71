package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// packageManagers has, for each, the commands that install bubblewrap.
var packageManagers = [][]string{
	{"apt-get update -q", "apt-get install -q -y bubblewrap"},
	{"dnf install -y bubblewrap"},
	{"pacman -S --needed --noconfirm bubblewrap"},
	{"zypper --non-interactive install bubblewrap"},
	{"apk add bubblewrap"},
}

// InstallSandbox installs what a sandbox lacks: bubblewrap and, where AppArmor restricts us,
// a profile. It writes each command to log. A new profile holds only once this program restarts.
func InstallSandbox(ctx context.Context, log io.Writer) (restart bool, _ error) {
	if runtime.GOOS != "linux" {
		return false, nil // the report says why nothing can be done
	}
	if !installed("bwrap") {
		if err := installPackage(ctx, log); err != nil {
			return false, err
		}
	}
	if restart = needsProfile(); restart {
		if err := loadProfile(ctx, log); err != nil {
			return false, err
		}
	}
	return restart, removeProfile(ctx, log, bwrapProfileFile)
}

func installPackage(ctx context.Context, log io.Writer) error {
	i := slices.IndexFunc(packageManagers, func(commands []string) bool { return installed(strings.Fields(commands[0])[0]) })
	if i < 0 {
		return fault.Setup.Errorf("no known package manager was found").Next(next.Do(installBubblewrap + " yourself"))
	}
	for _, command := range packageManagers[i] {
		if err := asRoot(ctx, log, "", command); err != nil {
			return err
		}
	}
	return nil
}

// asRoot is the only use of sudo.
func asRoot(ctx context.Context, log io.Writer, input, command string) error {
	if os.Geteuid() != 0 {
		command = "sudo " + command
	}
	fmt.Fprintln(log, "+", command)
	args := strings.Fields(command)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), log, log
	if err := cmd.Run(); err != nil {
		return fault.Setup.Errorf("'%s' failed: %w", command, err).Next(next.Do("run it yourself"), next.Do("ask an administrator to"))
	}
	return nil
}
