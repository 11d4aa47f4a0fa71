package harness

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
)

// Command returns a command of u's. The name "dst" stands for git-dst.
func (u User) Command(name string, args ...string) *exec.Cmd {
	if name == "dst" {
		name = filepath.Join(BinDir, "git-dst")
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = u.Dir, u.Env
	return cmd
}

// Run runs a command that must succeed, and returns its output, trimmed.
func (u User) Run(name string, args ...string) string {
	u.T.Helper()
	var stderr bytes.Buffer
	cmd := u.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.T.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Sh is Run for a shell script, whose args start at $0.
func (u User) Sh(script string, args ...string) string {
	u.T.Helper()
	return u.Run("sh", append([]string{"-ec", script}, args...)...)
}

// Feed gives input to a command that must succeed, and returns all that it printed.
func (u User) Feed(input, name string, args ...string) string {
	u.T.Helper()
	cmd := u.Command(name, args...)
	cmd.Stdin = strings.NewReader(input)
	return u.exits(0, cmd)
}

// Exits runs a shell script that must exit with status, and returns all that it printed.
func (u User) Exits(status int, script string) string {
	u.T.Helper()
	return u.exits(status, u.Command("sh", "-ec", script))
}

// Dst runs git-dst, which must exit with status, and returns all that it printed, which must match pattern.
func (u User) Dst(status int, pattern string, args ...string) string {
	u.T.Helper()
	out := u.exits(status, u.Command("dst", args...))
	u.Match(out, pattern)
	return out
}

func (u User) exits(status int, cmd *exec.Cmd) string {
	u.T.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		u.T.Fatalf("%q: %v, want exit status %d\n%s", cmd.Args, err, status, out)
	}
	u.Must(checkAdvice(string(out)))
	return string(out)
}

// Start starts cmd, and returns it. It ends with the test at the latest.
func (u User) Start(cmd *exec.Cmd) *exec.Cmd {
	u.T.Helper()
	u.Must(cmd.Start())
	u.T.Cleanup(func() { Kill(cmd) })
	return cmd
}

// Kill ends cmd as a crash would, if it still runs.
func Kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
