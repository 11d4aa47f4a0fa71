package git

import (
	"context"
	"log/slog"
	"os/exec"
	"strings"
	"time"
)

// slow is how long a call may run before the trace mentions it, in case it never ends.
const slow = time.Second

func tracing(ctx context.Context) bool { return slog.Default().Enabled(ctx, slog.LevelDebug) }

// traced runs cmd, which is Git with args, and tells the trace.
func traced(ctx context.Context, cmd *exec.Cmd, args []string) error {
	if !tracing(ctx) {
		return cmd.Run()
	}
	log, began := slog.With("args", outline(args), "dir", cmd.Dir), time.Now()
	running := time.AfterFunc(slow, func() { log.Debug("git still running") })
	err := cmd.Run()
	running.Stop()
	log.Debug("git", "exit", cmd.ProcessState.ExitCode(), "took", time.Since(began))
	return err
}

// outline gives a command's name, the names of its options, and revisions. Anything
// else could be a message, or an address with a password, and becomes "...".
func outline(args []string) string {
	const hidden = "..."
	words := []string{args[0]}
	for _, arg := range args[1:] {
		name, _, hasValue := strings.Cut(arg, "=")
		switch {
		case words[len(words)-1] == "--":
			return strings.Join(append(words, hidden), " ")
		case isOption(name) && hasValue:
			words = append(words, name+"="+hidden)
		case isOption(arg), isRevision(arg):
			words = append(words, arg)
		case words[len(words)-1] != hidden:
			words = append(words, hidden)
		}
	}
	return strings.Join(words, " ")
}

const (
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

// isOption takes only one letter after a single dash, since more could be its value.
func isOption(arg string) bool {
	return strings.HasPrefix(arg, "--") && only(arg, lower+digits+"-") || len(arg) == 2 && arg[0] == '-'
}

func isRevision(arg string) bool {
	name, _, _ := strings.Cut(arg, "^")
	isObjectID := (len(name) == 40 || len(name) == 64) && only(name, digits+"abcdef")
	return (name == "HEAD" || isObjectID || strings.HasPrefix(name, "refs/")) && only(arg, lower+upper+digits+"/-_.^{}")
}

func only(text, characters string) bool { return strings.Trim(text, characters) == "" }
