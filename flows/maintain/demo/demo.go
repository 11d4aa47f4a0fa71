// Package demo sets up a first run that needs no key and no network: a scratch
// repository with a failing test, a user of its own, and a scripted model.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"git-dst/isolate/scripted"
	"git-dst/isolate/workspace"
)

// The task that the demo delegates.
const (
	Brief = "Make slug.sh turn any title into a URL slug"
	Scope = "slug.sh"
	Check = "sh test.sh"
)

const (
	program = "#!/bin/sh\n# Prints its argument as a URL slug.\necho \"$1\" | tr ' ' '-'\n"
	fixed   = "#!/bin/sh\n# Prints its argument as a URL slug.\necho \"$1\" | tr 'A-Z' 'a-z' | tr -cs 'a-z0-9\\n' '-' | sed 's/^-//; s/-$//'\n"
	test    = `expect() {
	got=$(sh slug.sh "$1")
	[ "$got" = "$2" ] || { echo "FAIL: '$1' gave '$got', not '$2'"; exit 1; }
}
expect 'two words' two-words
expect 'Hello, World!' hello-world
echo PASS
`
)

// Project is the demo's scratch repository, with its scripted provider.
type Project struct {
	dir    string
	server *scripted.Server
}

// Open makes the project. Nothing of the user's settings, key or state is used.
func Open(ctx context.Context) (*Project, error) {
	const thinking = 300 * time.Millisecond // long enough to see the progress line
	server, err := scripted.Start(scripted.Steps(
		scripted.Step{Delay: thinking, Shell: "cat slug.sh; " + Check},
		scripted.Step{Delay: thinking, Shell: "cat >slug.sh <<'END'\n" + fixed + "END"},
		scripted.Step{Delay: thinking, Shell: Check},
		scripted.Step{Delay: thinking, Say: "slug.sh now lowers case and turns each run of other characters into one hyphen."},
	))
	if err != nil {
		return nil, err
	}
	p := &Project{server: server}
	if p.dir, err = os.MkdirTemp("", "git-dst-demo-"); err == nil {
		err = p.writeFiles(ctx)
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("set up the demo: %w", err)
	}
	return p, nil
}

func (p *Project) writeFiles(ctx context.Context) (err error) {
	for name, content := range map[string]string{
		"repo/slug.sh": program,
		"repo/test.sh": test,
		".gitconfig":   "[user]\nname = Demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n",
		".config/git-dst/config.toml": fmt.Sprintf("provider = 'scripted'\nmodel = 'scripted'\n[providers.scripted]\nbase_url = %q\n"+
			"price = {cached = 0.006, input = 0.30, output = 1.20}\n", p.server.URL),
	} {
		file := filepath.Join(p.dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o644))
	}
	if err != nil {
		return err
	}
	if out, err := p.Shell(ctx, "git init -q && git add . && git commit -q -m 'Add slug.sh and its test'").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// Shell returns a command line to run in the demo's repository, where 'git dst' is this program.
func (p *Project) Shell(ctx context.Context, line string) *exec.Cmd {
	self, _ := os.Executable() // if it is unknown, running the command says so
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", strings.Replace(line, "git dst", `exec "$0"`, 1), self)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Dir = filepath.Join(p.dir, "repo")
	cmd.Env = []string{"HOME=" + p.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_PAGER=cat"}
	for _, name := range []string{"PATH", "TERM", "NO_COLOR", "LANG"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	return cmd
}

// Close removes everything that the demo made.
func (p *Project) Close() {
	p.server.Close()
	_ = workspace.RemoveAll(p.dir) // it is in the temporary directory anyway
}
