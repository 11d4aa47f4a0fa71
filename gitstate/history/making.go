package history

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Blank reports whether an edited message is one for which Git abandons the commit.
func (h *History) Blank(ctx context.Context, message string) (bool, error) {
	message, _, _ = strings.Cut(message, " ------------------------ >8 ------------------------")
	text, err := h.Git.Feed(ctx, strings.NewReader(message), "stripspace", "--strip-comments")
	return len(text) == 0, err
}

// WithTrailers returns a commit message with the trailers that it lacked.
func (h *History) WithTrailers(ctx context.Context, message string, trailers []string) (string, error) {
	if len(trailers) == 0 {
		return message, nil
	}
	args := []string{"interpret-trailers", "--no-divider", "--if-exists=addIfDifferent", "--if-missing=add"}
	for _, trailer := range trailers {
		args = append(args, "--trailer", trailer)
	}
	out, err := h.Git.Feed(ctx, strings.NewReader(strings.TrimSuffix(message, "\n")+"\n"), args...)
	return string(out), err
}

// Reworking reports whether the next commit in the work tree of gitDir is likely
// to hold content that was committed before: after a squash, a revert or a reset.
// It is a hint, cheap enough for every commit.
func Reworking(gitDir string) bool {
	for _, marker := range []string{"SQUASH_MSG", "MERGE_MSG"} {
		if _, err := os.Lstat(filepath.Join(gitDir, marker)); err == nil {
			return true
		}
	}
	reflog, err := os.Open(filepath.Join(gitDir, "logs", "HEAD"))
	if err != nil {
		return false
	}
	defer reflog.Close()
	_, _ = reflog.Seek(-1024, io.SeekEnd) // a shorter log is read whole
	tail, _ := io.ReadAll(reflog)
	return bytes.HasPrefix(tail[bytes.LastIndexByte(tail, '\t')+1:], []byte("reset: "))
}

// Caller returns the options of the Git command whose hook started this process.
// Git tells a hook neither that a commit amends nor that a push is a dry run.
// Where there is no /proc, or the nearest Git runs another command, ok is false.
func Caller(command string) (_ []string, ok bool) {
	for pid := strconv.Itoa(os.Getppid()); ; {
		cmdline, _ := os.ReadFile(filepath.Join("/proc", pid, "cmdline"))
		if args := strings.Split(string(cmdline), "\x00"); filepath.Base(args[0]) == "git" {
			if i := slices.Index(args, command); i >= 0 {
				return options(args[i+1:]), true
			} else if !slices.Contains(args, "dst") {
				return nil, false
			}
		}
		stat, err := os.ReadFile(filepath.Join("/proc", pid, "stat"))
		if err != nil {
			return nil, false
		}
		pid = strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[1]
	}
}

// options returns args less their paths and messages. A refspec that forces counts as --force.
func options(args []string) (kept []string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case arg == "--message", strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.IndexByte(arg, 'm') == len(arg)-1:
			i++
		case strings.HasPrefix(arg, "-"):
			kept = append(kept, arg)
		case strings.HasPrefix(arg, "+"):
			kept = append(kept, "--force")
		}
	}
	return kept
}
