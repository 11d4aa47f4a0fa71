package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"git-dst/isolate/scripted"
	"git-dst/isolate/workspace"
)

// Key is the dummy key that every user has.
const Key = "sk-dummy-7c1e52b9d04a"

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
	env := []string{
		"HOME=" + home, "PATH=" + BinDir + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "DEEPSEEK_API_KEY=" + Key, "LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0", // or a program built with -race sleeps for a second at every exit
	}
	// 'go test -cover' takes GOCOVERDIR for itself, so the program's arrives under another name.
	if dir := os.Getenv("DST_TEST_COVER"); dir != "" {
		env = append(env, "GOCOVERDIR="+dir)
	}
	return env, nil
}

// WriteFile writes a file, and makes its directory.
func WriteFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// User runs commands in a directory, for a test written in Go. It is a value: In and With return copies.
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

// With returns u with more NAME=value variables.
func (u User) With(env ...string) User {
	u.Env = slices.Concat(u.Env, env)
	return u
}

// Write writes a file in u's directory.
func (u User) Write(name, content string) {
	u.T.Helper()
	u.Must(WriteFile(filepath.Join(u.Dir, name), content))
}

const commitAll = "git init -q && git add -A && git commit -q --allow-empty -m commit"

// CommitAll commits everything in u's directory, making it a repository if need be.
func (u User) CommitAll() {
	u.T.Helper()
	u.Sh(commitAll)
}
