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

// AddTrailers adds to the commit message in file the trailers that it lacks.
func (h *History) AddTrailers(ctx context.Context, file string, trailers []string) error {
	args := []string{"interpret-trailers", "--in-place", "--no-divider", "--if-exists=addIfDifferent", "--if-missing=add"}
	for _, trailer := range trailers {
		args = append(args, "--trailer", trailer)
	}
	_, err := h.Git.Run(ctx, append(args, "--", file)...)
	return err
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
// Where there is no /proc, or the nearest Git runs another command, there are none.
func Caller(command string) []string {
	for pid := strconv.Itoa(os.Getppid()); ; {
		cmdline, _ := os.ReadFile(filepath.Join("/proc", pid, "cmdline"))
		if args := strings.Split(string(cmdline), "\x00"); filepath.Base(args[0]) == "git" {
			if i := slices.Index(args, command); i >= 0 {
				return options(args[i+1:])
			} else if !slices.Contains(args, "dst") {
				return nil
			}
		}
		stat, err := os.ReadFile(filepath.Join("/proc", pid, "stat"))
		if err != nil {
			return nil
		}
		pid = strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[1]
	}
}

// options returns args less their paths and messages.
func options(args []string) (kept []string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if short := !strings.HasPrefix(args[i], "--"); !strings.HasPrefix(args[i], "-") {
			continue
		} else if kept = append(kept, args[i]); args[i] == "--message" || short && strings.IndexByte(args[i], 'm') == len(args[i])-1 {
			i++
		}
	}
	return kept
}
