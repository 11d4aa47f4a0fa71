package tool

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// Seconds that a command may take.
const (
	DefaultTimeout = 600
	MaxTimeout     = 3600
)

func shell(ctx context.Context, a args, out *Buffer) error {
	// Models write for bash, which a minimal system may lack.
	program, err := exec.LookPath("bash")
	if err != nil {
		program = "sh"
	}
	return execute(ctx, a.Timeout, out, program, "-c", a.Command)
}

// execute runs a program until it exits. What it leaves in the background,
// such as a server to test against, lives on.
func execute(ctx context.Context, seconds int, out io.Writer, program string, arguments ...string) error {
	seconds = min(cmp.Or(max(seconds, 0), DefaultTimeout), MaxTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second,
		fmt.Errorf("killed after %d s; raise timeout, or start it in the background with &", seconds))
	defer cancel()
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		defer r.Close()
		_, _ = io.Copy(out, r) // a pipe ends only with EOF
	}()
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Stdout, cmd.Stderr = w, w
	cmd.Env = append(os.Environ(), "GIT_EDITOR=true")
	killAsGroup(cmd)
	err = cmd.Run()
	w.Close()
	select {
	case <-drained:
	case <-time.After(250 * time.Millisecond): // a background process holds the pipe
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
