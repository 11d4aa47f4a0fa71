// Package install makes Codex and Claude Code coordinators. Their hooks and MCP
// server are installed once for the user, and are inert until a project is attached.
package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
	"git-dst/flows/fault"
)

// Install adds our hooks and MCP server to the user's settings for each runtime.
// It returns the files that changed.
func Install(runtimes []agent.Runtime) ([]string, error) {
	var b splice.Batch
	return apply(&b, install(&b, runtimes), nil)
}

// Remove undoes Install.
func Remove(runtimes []agent.Runtime) ([]string, error) {
	var b splice.Batch
	var err error
	for _, r := range runtimes {
		err = errors.Join(err, editSettings(&b, r,
			func(root splice.Node) error { removeHooks(root, r); return nil },
			func(content []byte) ([]byte, error) { return removeServer(content, r) }))
	}
	return apply(&b, err, nil)
}

func install(b *splice.Batch, runtimes []agent.Runtime) error {
	program, err := thisProgram()
	for _, r := range runtimes {
		err = errors.Join(err, editSettings(b, r,
			func(root splice.Node) error { return addHooks(root, r, program) },
			func(content []byte) ([]byte, error) { return addServer(content, r, program) }))
	}
	return err
}

func editSettings(b *splice.Batch, r agent.Runtime, hooks func(splice.Node) error, servers func([]byte) ([]byte, error)) error {
	if !filepath.IsAbs(r.HooksFile()) {
		return errors.New("HOME is not set, so the settings of " + r.Title() + " cannot be found")
	}
	return errors.Join(
		b.Edit(r.HooksFile(), 0o600, func(content []byte) ([]byte, error) { return editHooks(content, r, hooks) }),
		b.Edit(r.ServersFile(), 0o600, servers))
}

// apply writes b, unless preparing it failed.
func apply(b *splice.Batch, err error, commit func() error) (changed []string, _ error) {
	if err == nil {
		changed, err = b.Apply(commit)
	}
	if err != nil {
		return nil, fault.Setup.Errorf("%w; nothing was changed.\nCorrect that and run the command again", err)
	}
	return changed, nil
}

// thisProgram prefers our name on PATH, which outlives an upgrade, to the file behind it.
func thisProgram() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("git-dst"); err == nil {
		if resolved, _ := filepath.EvalSymlinks(onPath); resolved == program { // an error resolves to nothing
			return onPath, nil
		}
	}
	return program, nil
}
