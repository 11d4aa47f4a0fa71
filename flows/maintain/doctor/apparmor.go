package doctor

import (
	"context"
	_ "embed"
	"io"
	"os"
	"strings"

	"git-dst/flows/fault/next"
)

// profile attaches by our program's name, wherever it is installed. It must not name
// bubblewrap: of two profiles for one path, neither attaches, for any program.
//
//go:embed apparmor.profile
var profile string

const (
	profileName = "git-dst"
	profileFile = "/etc/apparmor.d/" + profileName
	// bwrapProfileFile is from an earlier version, and does name bubblewrap.
	bwrapProfileFile = "/etc/apparmor.d/git-dst-bwrap"
)

func appArmorRestricts() bool {
	value, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") // only Ubuntu's kernels have it
	return strings.TrimSpace(string(value)) == "1"
}

// needsProfile reports whether AppArmor restricts this process, and can be told not to.
// A container sees its host's restriction, but has no parser.
func needsProfile() bool {
	label, _ := os.ReadFile("/proc/self/attr/current") // unreadable without a security module
	return appArmorRestricts() && !strings.HasPrefix(string(label), profileName+" ") && (installed("apparmor_parser") || exists("/sbin/apparmor_parser"))
}

// loadProfile saves the profile only once it has loaded, since a file that does not would fail at every boot.
func loadProfile(ctx context.Context, log io.Writer) error {
	if err := asRoot(ctx, log, profile, "apparmor_parser --replace --skip-cache"); err != nil {
		return err
	}
	return asRoot(ctx, log, profile, "tee "+profileFile)
}

func removeProfile(ctx context.Context, log io.Writer, file string) error {
	if !exists(file) {
		return nil
	}
	_ = asRoot(ctx, log, "", "apparmor_parser --remove "+file) // it need not be loaded, and log has what was said
	return asRoot(ctx, log, "", "rm "+file)
}

// RemoveProfiles unloads and deletes the AppArmor profiles that any version installed, and writes each command to log.
func RemoveProfiles(ctx context.Context, log io.Writer) error {
	if err := removeProfile(ctx, log, bwrapProfileFile); err != nil {
		return err
	}
	return removeProfile(ctx, log, profileFile)
}

func checkProfiles() []Finding {
	if !exists(bwrapProfileFile) {
		return nil
	}
	return []Finding{found("apparmor", Note, bwrapProfileFile+" can collide with the system's own profile for bubblewrap", next.SandboxInstall.On().Saying("to replace it"))}
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
