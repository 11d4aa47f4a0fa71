package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker/tool"
)

// installDir is where a box sees a runtime's program.
const installDir = "/run/dst/agent"

// ErrNotInstalled is the cause when a runtime's program cannot be found.
var ErrNotInstalled = errors.New("is not installed")

// Program is a runtime as it is installed on this machine.
type Program struct {
	Runtime Runtime
	Path    string // of the native executable; empty for Builtin
}

// Locate finds a runtime's native executable by way of PATH. It runs nothing
// and reads none of the user's agent settings.
func Locate(rt Runtime) (Program, error) {
	if rt == Builtin {
		return Program{Runtime: rt}, nil
	}
	pkg, within := "@anthropic-ai/claude-code", "claude"
	if rt == Codex {
		pkg, within = "@openai/codex", "vendor/*/bin/codex"
	}
	// npm puts a script on PATH, and the program in a package for the platform:
	// below the script's own package or beside it.
	platform := pkg + "-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	// Version managers put shims first, so every directory of PATH gets its turn.
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		found, err := exec.LookPath(filepath.Join(dir, string(rt)))
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		if found, err = filepath.EvalSymlinks(found); err != nil {
			continue
		}
		candidates := []string{found}
		root := filepath.Dir(filepath.Dir(found))
		for _, modules := range []string{filepath.Join(root, "node_modules"), filepath.Join(root, "..", "..")} {
			matches, _ := fs.Glob(os.DirFS(modules), path.Join(platform, within)) // the pattern is well formed
			for _, match := range matches {
				candidates = append(candidates, filepath.Join(modules, match))
			}
		}
		for _, candidate := range candidates {
			if isNative(candidate) && strings.Contains(candidate[len(filepath.Dir(root)):], string(rt)) {
				return Program{Runtime: rt, Path: candidate}, nil
			}
		}
	}
	return Program{}, fmt.Errorf("%s %w, or PATH has only a wrapper for it. Run 'npm install -g %s', or use '--runtime builtin'", rt, ErrNotInstalled, pkg)
}

func isNative(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	magic := make([]byte, 4)
	_, err = io.ReadFull(f, magic)
	return err == nil && bytes.Equal(magic, []byte("\x7fELF"))
}

// Mounts returns what a box needs in order to run p.
func (p Program) Mounts() []sandbox.Mount {
	if p.Runtime == Builtin {
		return nil
	}
	// Codex's package has helpers, such as rg, that it finds from its own path.
	if pkg := filepath.Dir(filepath.Dir(p.Path)); p.Runtime == Codex {
		if _, err := os.Stat(filepath.Join(pkg, "codex-package.json")); err == nil {
			return []sandbox.Mount{{Kind: sandbox.ReadOnly, Source: pkg, Target: installDir}}
		}
	}
	return []sandbox.Mount{{Kind: sandbox.ReadOnly, Source: p.Path, Target: p.inside()}}
}

func (p Program) inside() string { return path.Join(installDir, "bin", string(p.Runtime)) }

// Probe proves that p starts in box, and returns its version. For Builtin,
// which the box is already running, it does nothing and returns "".
func (p Program) Probe(ctx context.Context, box *sandbox.Box) (string, error) {
	if p.Runtime == Builtin {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	out, complaints := tool.NewBuffer(1000), tool.NewBuffer(1000)
	exit, err := box.Run(ctx, sandbox.Command{Args: []string{p.inside(), "--version"}, Output: out, Errors: complaints})
	if err == nil && exit != 0 {
		err = fmt.Errorf("exit status %d: %s", exit, printable(complaints.String(), 500))
	}
	if err != nil {
		return "", fmt.Errorf("%s does not start in the sandbox: %w", p.Path, err)
	}
	for word := range strings.FieldsSeq(out.String()) {
		if '0' <= word[0] && word[0] <= '9' {
			return printable(word, 40), nil
		}
	}
	return "", fmt.Errorf("%s names no version; is it really %s?", p.Path, p.Runtime)
}
