package githooks

import (
	"fmt"
	"os"

	"git-dst/flows/repo"
)

// Starting this program costs as much as a small commit. So pre-commit names a
// commit that has nothing to record, and its other hooks test that in the shell.
const isIdle = `{ read -r dst_idle <"` + repo.IdleCommitFileInShell +
	`" && [ "$dst_idle" = "$PPID ${GIT_AUTHOR_DATE-}" ]; } 2>/dev/null`

// MarkIdle names the commit that the process pid is making. If it cannot, the hooks only take longer.
func MarkIdle(pid string) {
	// Truncating a file would have it flushed, and only its first line is read.
	if f, err := os.OpenFile(repo.IdleCommitFile(), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = fmt.Fprintln(f, pid, os.Getenv("GIT_AUTHOR_DATE"))
		_ = f.Close()
	}
}
