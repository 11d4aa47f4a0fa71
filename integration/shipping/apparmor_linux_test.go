package shipping_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

// ubuntu is root on a machine that says that AppArmor restricts user namespaces.
// Its /etc is a scratch directory, and its parser only writes down how it was called.
type ubuntu struct{ harness.User }

const earlierProfile = "etc/apparmor.d/git-dst-bwrap"

func newUbuntu(t *testing.T) ubuntu {
	t.Parallel()
	u := harness.NewUser(t, scripted.FromBrief)
	u.Write("kernel/apparmor_restrict_unprivileged_userns", "1\n")
	u.Write("attr/current", "unconfined\n")
	u.Write("bin/apparmor_parser", "#!/bin/sh\necho \"$*\" >>calls; cat >>loaded\n")
	u.Write(earlierProfile, "profile git-dst-bwrap /usr/bin/bwrap flags=(unconfined) {}\n")
	u.Sh("chmod +x bin/*; touch calls")
	return ubuntu{u.With("PATH=" + u.Dir + "/bin:" + harness.BinDir + ":/usr/bin:/bin")}
}

// run returns what a command printed. No sandbox starts beneath this one, so its status says nothing.
func (u ubuntu) run(command ...string) string {
	args := strings.Fields("--unshare-user --uid 0 --unshare-net --dev-bind / / --bind etc /etc --tmpfs /proc --bind kernel /proc/sys/kernel --bind attr /proc/self/attr")
	args = append(args, "--symlink", filepath.Join(harness.BinDir, "git-dst"), "/proc/self/exe")
	out, _ := u.Command("bwrap", append(args, command...)...).CombinedOutput()
	return string(out)
}

func (u ubuntu) wantProfiles(want, printed string) {
	u.T.Helper()
	if got := u.Run("ls", "etc/apparmor.d"); got != want {
		u.T.Fatalf("the profiles are %q, want %q, after:\n%s", got, want, printed)
	}
}

func TestOurProfileReplacesTheEarlierOneAndCanBeRemoved(t *testing.T) {
	u := newUbuntu(t)
	printed := u.run("git-dst", "setup", "--no-key", "--with-sandbox")
	u.wantProfiles("git-dst", printed)
	u.Contains(printed, "storage") // it went on, after starting again under the profile
	u.Run("cmp", "loaded", "etc/apparmor.d/git-dst")
	if attached := u.Run("grep", "-o", `^profile .* flags`, "loaded"); attached != "profile git-dst /**/git-dst flags" {
		t.Errorf("got %q", attached)
	}

	u.Write("attr/current", "git-dst (unconfined)\n")
	if printed := u.run("git-dst", "sandbox", "install"); printed != "" {
		t.Errorf("with nothing missing, it printed:\n%s", printed)
	}
	u.wantProfiles("", u.run("git-dst", "sandbox", "remove"))
	u.Match(u.Run("cat", "calls"), `^--replace --skip-cache\n--remove /etc/apparmor.d/git-dst-bwrap\n--remove /etc/apparmor.d/git-dst$`)
}

func TestAProfileThatDoesNotLoadChangesNothing(t *testing.T) {
	u := newUbuntu(t)
	u.Write("bin/apparmor_parser", "#!/bin/sh\nexit 1\n")
	printed := u.run("git-dst", "sandbox", "install")
	u.Contains(printed, "apparmor_parser", "failed")
	u.wantProfiles("git-dst-bwrap", printed)
	u.Contains(u.run("git-dst", "doctor"), "can collide", "git dst sandbox install")
}

func TestThePackageUpgradesAndRemovesTheProfile(t *testing.T) {
	u, scripts := newUbuntu(t), filepath.Join(developer(t).Dir, "cmd/git-dst/deb")
	u.wantProfiles("git-dst", u.run(scripts+"/postinst", "configure", "1.0.0"))
	u.wantProfiles("git-dst", u.run(scripts+"/prerm", "upgrade", "2.0.0"))
	u.wantProfiles("", u.run(scripts+"/prerm", "remove"))
	u.wantProfiles("", u.run(scripts+"/postinst", "configure", "")) // only its user grants a first one
}

func TestAppArmorParsesTheProfile(t *testing.T) {
	root := filepath.Join(harness.Tools(), "apparmor")
	parser, dev := harness.Need(t, filepath.Join(root, "sbin", "apparmor_parser")), developer(t)
	profile := dev.Run("cat", "flows/maintain/doctor/apparmor.profile") + "\n"
	// The parser of Debian 12 is older than user namespace rules. It still judges the name, the attachment and the flags.
	if strings.Contains(dev.Run(parser, "--version"), "version 3") {
		profile = strings.NewReplacer("abi/4.0", "abi/3.0", "userns,", "").Replace(profile)
	}
	parse := func(option string) string {
		return dev.Feed(profile, parser, option, "--skip-kernel-load", "--skip-cache", "--quiet", "--config-file", os.DevNull, "--base", filepath.Join(root, "etc", "apparmor.d"))
	}
	if names := parse("--names"); !strings.HasSuffix("\n"+names, "\ngit-dst\n") {
		t.Errorf("it defines %q", names)
	}
	parse("--add")
}
