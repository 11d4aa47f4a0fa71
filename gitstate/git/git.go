// Package git runs the git binary, with a scrubbed environment and errors that
// carry what Git printed.
package git

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// Repo says where and how Git runs. It is a value: With and Config return copies.
type Repo struct {
	dir     string
	env     []string
	options []string
	private bool
}

// redirecting variables point Git at some repository or change what a path
// means. Inside a Git hook several are set.
var redirecting = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_CONFIG",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// User returns the repository that contains dir, under the user's own Git settings.
func User(dir string) Repo {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirecting, name)
	})
	return Repo{dir: dir, env: append(env, "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0")}
}

// Private returns one of our own repositories. No setting of the user or the
// system applies to it, so it runs no hook, filter or merge driver.
func Private(gitDir string) Repo {
	return Repo{dir: gitDir, private: true, env: []string{
		"GIT_DIR=" + gitDir, "PATH=" + os.Getenv("PATH"), "LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ATTR_NOSYSTEM=1",
	}}
}

// In returns r with another working directory.
func (r Repo) In(dir string) Repo {
	r.dir = dir
	return r
}

// With returns r with more NAME=value variables.
func (r Repo) With(env ...string) Repo {
	r.env = slices.Concat(r.env, env)
	return r
}

// Config returns r with more name=value settings.
func (r Repo) Config(settings ...string) Repo {
	r.options = slices.Clip(r.options)
	for _, setting := range settings {
		r.options = append(r.options, "-c", setting)
	}
	return r
}

// Borrowing returns r, able to read the objects in another directory too.
func (r Repo) Borrowing(objectDir string) Repo {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(objectDir)
	return r.With(`GIT_ALTERNATE_OBJECT_DIRECTORIES="` + quoted + `"`)
}

// Command returns a Git command, for a caller that keeps it running and connects its streams.
func (r Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	if tracing(ctx) {
		slog.Debug("git stream", "args", outline(args), "dir", r.dir)
	}
	return r.command(ctx, args...)
}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary(), slices.Concat(r.options, args)...)
	cmd.Dir, cmd.Env = r.dir, r.env
	if r.private {
		// After Ctrl-C we still need our own repository, to save what was done.
		shield(cmd)
	} else {
		// Killed outright, Git would leave its lock files in the user's repository.
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	return cmd
}

var binary = sync.OnceValue(func() string {
	if path, err := exec.LookPath("git"); err == nil {
		return path
	}
	return "git" // running it reports that it is missing
})

// Run runs Git and returns its output, also when it fails.
func (r Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return r.Feed(ctx, nil, args...)
}

// Line runs Git and returns its output without the final newline.
func (r Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Feed is Run with input.
func (r Repo) Feed(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	out, _, err := r.Exchange(ctx, input, args...)
	return out, err
}

// Exchange is Feed that also returns Git's warnings, for a command that succeeds in spite of them.
func (r Repo) Exchange(ctx context.Context, input io.Reader, args ...string) (out, warnings []byte, err error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, &stdout, &stderr
	err = traced(ctx, cmd, args)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case cmd.ProcessState != nil:
		err = &Error{Command: args[0], Exit: cmd.ProcessState.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), stderr.Bytes(), err
}
