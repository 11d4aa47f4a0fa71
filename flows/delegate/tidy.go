package delegate

import (
	"os"
	"time"

	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/repo"
)

const (
	// pruneEvery is the longest that a project in use keeps what has expired.
	pruneEvery = 7 * 24 * time.Hour
	// rest is the least time between automatic collections, which may keep failing.
	rest = time.Minute
)

// Tidy starts a garbage collection in the background if one is due, so that disk use
// stays bounded without anyone asking.
func Tidy(r *repo.Repo) {
	if age(r.GCLock()) < rest || !PruningDue(r) && len(r.OldCaches()) == 0 && !r.Clone.Untidy() {
		return
	}
	if cmd, err := supervisor.Background(r, "gc", "--auto"); err == nil && cmd.Start() == nil {
		go func() { _ = cmd.Wait() }() // if it fails, it is due again soon
	}
}

// PruningDue reports whether it is time to remove what has expired. It is never
// so while a supervisor runs, whose objects may have no ref yet.
func PruningDue(r *repo.Repo) bool {
	return age(r.PrunedFile()) >= pruneEvery && !supervisor.AnySupervised(r)
}

// age is the time since a file was touched. For one that is missing, the clock starts now.
func age(file string) time.Duration {
	info, err := os.Stat(file)
	if err != nil {
		_ = os.WriteFile(file, nil, 0o600) // if this fails, so would a collection
		return 0
	}
	return time.Since(info.ModTime())
}
