package history

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Caller is the Git command whose hook started this process. Git tells a hook
// neither that a commit amends nor that a push is a dry run.
type Caller struct {
	PID     string
	options []string
}

// FindCaller returns the caller, if it runs command. Where there is no /proc it finds none.
func FindCaller(command string) (_ Caller, ok bool) {
	for pid := strconv.Itoa(os.Getppid()); ; {
		cmdline, _ := os.ReadFile(filepath.Join("/proc", pid, "cmdline"))
		if args := strings.Split(string(cmdline), "\x00"); filepath.Base(args[0]) == "git" {
			if i := slices.Index(args, command); i >= 0 {
				return Caller{pid, options(args[i+1:])}, true
			} else if !slices.Contains(args, "dst") {
				return Caller{}, false
			}
		}
		if _, pid = status(pid); pid == "" {
			return Caller{}, false
		}
	}
}

// status returns a process's state and its parent, or nothing if there is no such process.
func status(pid string) (state, parent string) {
	stat, _ := os.ReadFile(filepath.Join("/proc", pid, "stat"))
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 {
		return fields[0], fields[1]
	}
	return "", ""
}

// Running reports whether the caller has yet to end. Its parent need not have waited for it.
func (c Caller) Running() bool {
	state, _ := status(c.PID)
	return state != "" && state != "Z"
}

// Stderr opens what the caller prints its messages to. A hook's own may be a pipe to a hook manager.
func (c Caller) Stderr() (*os.File, error) {
	// Without O_NONBLOCK, opening a named pipe waits for a reader.
	return os.OpenFile(filepath.Join("/proc", c.PID, "fd", "2"), os.O_WRONLY|os.O_APPEND|syscall.O_NONBLOCK, 0)
}

// Given reports whether the caller has a long option that starts with prefix, or one of some short ones.
func (c Caller) Given(prefix, short string) bool {
	return slices.ContainsFunc(c.options, func(o string) bool {
		return strings.HasPrefix(o, prefix) || !strings.HasPrefix(o, "--") && strings.ContainsAny(o, short)
	})
}

// options returns args less their paths and messages.
func options(args []string) (kept []string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case arg == "--message", strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.IndexByte(arg, 'm') == len(arg)-1:
			i++
		case strings.HasPrefix(arg, "-"):
			kept = append(kept, arg)
		}
	}
	return kept
}
