// Package install makes agents coordinators. Their hooks and MCP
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
	"git-dst/flows/fault/next"
)

// Install adds our hooks and MCP server to the user's settings for each agent.
// It returns the files that changed.
func Install(agents []agent.Coordinator) ([]string, error) {
	var b splice.Batch
	return apply(&b, install(&b, agents), nil)
}

// Remove undoes Install.
func Remove(agents []agent.Coordinator) ([]string, error) {
	var b splice.Batch
	var err error
	for _, c := range agents {
		err = errors.Join(err, editSettings(&b, c, agent.SettingsFile.Remove))
	}
	return apply(&b, err, nil)
}

func install(b *splice.Batch, agents []agent.Coordinator) error {
	program, err := thisProgram()
	add := func(file agent.SettingsFile, content []byte) ([]byte, error) { return file.Add(content, program) }
	for _, c := range agents {
		err = errors.Join(err, editSettings(b, c, add))
	}
	return err
}

// editSettings prepares an edit of c's file of hooks, and then of its file of servers.
func editSettings(b *splice.Batch, c agent.Coordinator, edit func(agent.SettingsFile, []byte) ([]byte, error)) (err error) {
	for _, file := range []agent.SettingsFile{c.Hooks(), c.Servers()} {
		if !filepath.IsAbs(file.Path()) {
			return errors.New("HOME is not set, so the settings of " + c.Title() + " cannot be found")
		}
		err = errors.Join(err, b.Edit(file.Path(), 0o600, func(content []byte) ([]byte, error) { return edit(file, content) }))
	}
	return err
}

func correctIt() next.Action { return next.Do("correct that and run the command again") }

// apply writes b, unless preparing it failed.
func apply(b *splice.Batch, err error, commit func() error) (changed []string, _ error) {
	if err == nil {
		changed, err = b.Apply(commit)
	}
	if err != nil {
		return nil, fault.Setup.Errorf("%w; nothing was changed", err).Next(correctIt())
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
