package history

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// These read what Git leaves in the directory of a work tree, so they are cheap enough for every commit.

// MayRecommit reports whether the next commit is likely to hold content that was
// committed before: after a squash, a revert or a reset.
func MayRecommit(gitDir string) bool {
	for _, marker := range []string{"SQUASH_MSG", "MERGE_MSG"} {
		if _, err := os.Lstat(filepath.Join(gitDir, marker)); err == nil {
			return true
		}
	}
	return strings.Contains(lastMove(gitDir), "\treset: ")
}

// Parents returns those of the next commit, unless it amends.
func Parents(gitDir string) []string {
	merging, _ := os.ReadFile(filepath.Join(gitDir, "MERGE_HEAD"))
	return append([]string{"HEAD"}, strings.Fields(string(merging))...)
}

// Rewritten returns what Git is giving the post-rewrite hook of a command:
// lines that start with an old commit and the new one.
func Rewritten(gitDir, command string) string {
	if command == "amend" {
		return lastMove(gitDir)
	}
	merged, _ := os.ReadFile(filepath.Join(gitDir, "rebase-merge", "rewritten-list"))
	applied, _ := os.ReadFile(filepath.Join(gitDir, "rebase-apply", "rewritten"))
	return string(merged) + string(applied)
}

// lastMove returns the last line of HEAD's reflog, if it has one.
func lastMove(gitDir string) string {
	reflog, err := os.Open(filepath.Join(gitDir, "logs", "HEAD"))
	if err != nil {
		return ""
	}
	defer reflog.Close()
	_, _ = reflog.Seek(-4096, io.SeekEnd) // a shorter log is read whole
	tail, _ := io.ReadAll(reflog)
	tail = bytes.TrimSuffix(tail, []byte("\n"))
	return string(tail[bytes.LastIndexByte(tail, '\n')+1:])
}
