// Package harness builds git-dst and gives tests and benchmarks a user to run it
// as: a scratch home, a cleared environment, and a scripted provider.
package harness

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/isolate/scripted"
	"git-dst/isolate/workspace"
)

// Key is the dummy key that every user has.
const Key = "sk-dummy-7c1e52b9d04a"

// BinDir holds the git-dst under test. Main sets it.
var BinDir string

// Main is the TestMain of a package that runs git-dst. It builds the program,
// unless DST_TEST_BIN names a directory that has it.
func Main(m *testing.M) {
	if BinDir = os.Getenv("DST_TEST_BIN"); BinDir != "" {
		os.Exit(m.Run())
	}
	var err error
	if BinDir, err = os.MkdirTemp("", "dst-bin-"); err == nil {
		build := exec.Command("go", "build", "-o", BinDir, "git-dst/cmd/git-dst")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = build.Run()
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, "build git-dst:", err)
	}
	_ = os.RemoveAll(BinDir)
	os.Exit(code)
}

// Tools is the checkout's bin directory, where 'make test' installs what the tests need.
func Tools() string {
	dir, _ := os.Getwd()
	for ; dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "bin")
}

// Missing skips a test for want of a tool. In CI it fails instead.
func Missing(t testing.TB, tool string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing; 'make test' installs it", tool)
	}
	t.Skipf("%s is missing; 'make test' installs it", tool)
}

// Environment makes home a user's whose provider is at url, and returns that user's variables.
func Environment(home, url string) ([]string, error) {
	// A price with no off-peak hours makes costs the same at any time of day.
	config := fmt.Sprintf("[providers.deepseek]\nbase_url = %q\nanthropic_url = %[1]q\nmodels.deepseek-flash.off_peak.factor = 1.0\n", url)
	if kind := os.Getenv("DST_TEST_WORKSPACE"); kind != "" {
		config = fmt.Sprintf("workspace = %q\n%s", kind, config)
	}
	for name, content := range map[string]string{
		".config/git-dst/config.toml": config,
		".gitconfig":                  "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n",
	} {
		if err := WriteFile(filepath.Join(home, name), content); err != nil {
			return nil, err
		}
	}
	return []string{"HOME=" + home, "PATH=" + BinDir + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "DEEPSEEK_API_KEY=" + Key, "LANG=C.UTF-8"}, nil
}

// WriteFile writes a file, and makes its directory.
func WriteFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// User runs commands in a directory, for a test written in Go. It is a value: In returns a copy.
type User struct {
	T        testing.TB
	Home     string
	Dir      string
	Env      []string
	Provider *scripted.Server
}

// NewUser returns a user, in an empty directory, whose provider follows script.
func NewUser(t testing.TB, script scripted.Script) User {
	t.Helper()
	root, err := os.MkdirTemp("", "dst-") //nolint:usetesting // a workspace needs workspace.RemoveAll
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = workspace.RemoveAll(root) })
	u := User{T: t, Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "repo")}
	if u.Provider, err = scripted.Start(script); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(u.Provider.Close)
	if u.Env, err = Environment(u.Home, u.Provider.URL); err == nil {
		err = os.Mkdir(u.Dir, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// In returns u in another directory.
func (u User) In(dir string) User {
	u.Dir = dir
	return u
}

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

// Write writes a file in u's directory.
func (u User) Write(name, content string) {
	u.T.Helper()
	if err := WriteFile(filepath.Join(u.Dir, name), content); err != nil {
		u.T.Fatal(err)
	}
}

// CommitAll commits everything in u's directory, making it a repository if need be.
func (u User) CommitAll() {
	u.T.Helper()
	u.Run("sh", "-c", "git init -q && git add -A && git commit -q --allow-empty -m commit")
}
