package repo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// This file names every path of the state directory. What is inside a directory
// that is named here is the business of the one package that uses it.

// What all projects share.

// StateDir holds the private state of every project, each in a directory named by its ID.
func StateDir() string { return settings.XDGDir("XDG_STATE_HOME", ".local/state") }

// stateDirInShell is StateDir as a shell works it out.
const stateDirInShell = "${XDG_STATE_HOME:-${HOME-}/.local/state}/git-dst"

// QueueDir holds the queues for worker slots: the machine's, and one for each project.
func QueueDir() string { return filepath.Join(StateDir(), "queue") }

// CallsDir holds a note for each MCP tool call, of the agent session that made it.
func CallsDir() string { return filepath.Join(StateDir(), "calls") }

// DoctorScratch is the start of the name of a directory in StateDir in which the doctor experiments.
const DoctorScratch = "doctor-"

// IdleCommitFile names the commit under way that has nothing to record.
func IdleCommitFile() string { return filepath.Join(StateDir(), idleCommit) }

// IdleCommitFileInShell is IdleCommitFile for a hook's script, within double quotes.
const IdleCommitFileInShell = stateDirInShell + "/" + idleCommit

const idleCommit = "idle-commit"

// statesLock is held to make, adopt or remove a project's state.
func statesLock() string { return filepath.Join(StateDir(), "create.lock") }

// Which repository a project's state belongs to. These are read before there is a Repo.

// stateOf is the state directory of the project with that ID.
func stateOf(id string) string { return filepath.Join(StateDir(), id) }

// homeFile holds the path of the repository's Git directory.
func homeFile(state string) string { return filepath.Join(state, "home") }

// originFile holds a digest of where the repository was cloned from.
func originFile(state string) string { return filepath.Join(state, "origin") }

// witnessFile is a hard link to a file of the repository's. Its count of names
// tells a repository that was moved, wherever to, from one that was deleted.
func witnessFile(state string) string { return filepath.Join(state, "witness") }

// cloneDir is the workers' clone, which also holds the ledger.
func cloneDir(state string) string { return filepath.Join(state, "clone.git") }

// What a project keeps.

func (r *Repo) path(names ...string) string { return filepath.Join(r.Dir, filepath.Join(names...)) }

// SettingsFile is the user's own settings for this project. Saving it takes a lock beside it.
func (r *Repo) SettingsFile() string { return r.path("config.toml") }

// CoordinatorsFile lists the agents that a project is attached to. It is private,
// so that no commit attaches anyone, and apart from the ledger, so that it is
// known even when the ledger is unreadable.
func (r *Repo) CoordinatorsFile() string { return r.path("coordinators") }

// AttemptsDir holds the files of each running attempt.
func (r *Repo) AttemptsDir() string { return r.path("attempts") }

// SupervisorsDir holds the lock that a supervisor keeps on each deliverable that it runs.
func (r *Repo) SupervisorsDir() string { return r.path("supervisors") }

// BudgetsDir holds the accounts through which processes share a task's spending cap.
func (r *Repo) BudgetsDir() string { return r.path("budgets") }

// PlanDraftFile is a revision of a task's plan while the user edits it.
func (r *Repo) PlanDraftFile(id task.ID, revision string) string {
	return r.path(fmt.Sprintf("plan-%s-%s.toml", id, revision))
}

// landingDir holds the journal of an accept that is writing to this work tree.
func (r *Repo) landingDir() string {
	return r.path("landing", store.WorktreeFile(r.Project.Worktree()))
}

// PushedFile lists the project's own receipts that some remote is known to have.
func (r *Repo) PushedFile() string { return r.path("pushed") }

// verdictsLock is held while a verdict is given.
func (r *Repo) verdictsLock() string { return r.path("verdicts.lock") }

// ExchangeLock is held while receipts are pushed or fetched.
func (r *Repo) ExchangeLock() string { return r.path("exchange.lock") }

// GCLock is held while garbage is collected. Its time is that of the last collection.
func (r *Repo) GCLock() string { return r.path("gc.lock") }

// PrunedFile has the time of the last collection that read the whole clone.
func (r *Repo) PrunedFile() string { return r.path("gc.pruned") }

// What a project can do without. Nothing in the cache is flushed to disk, so it is trusted only until the machine restarts.

const caches = "cache"

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // without Linux there are no caches
	return "boot-" + strings.TrimSpace(string(id))
})

func (r *Repo) cache(name string) string { return r.path(caches, bootID(), name) }

// OldCaches lists the caches from before the machine last restarted.
func (r *Repo) OldCaches() (dirs []string) {
	entries, _ := os.ReadDir(r.path(caches)) // no directory, no caches
	for _, entry := range entries {
		if entry.Name() != bootID() {
			dirs = append(dirs, r.path(caches, entry.Name()))
		}
	}
	return dirs
}

// viewsDir holds the checkouts that workspaces are laid over.
func (r *Repo) viewsDir() string { return r.cache("views") }

// ScratchDir holds a directory for each open environment.
func (r *Repo) ScratchDir() string { return r.cache("scratch") }

// BuildCacheDir holds the generations of the workers' build cache.
func (r *Repo) BuildCacheDir() string { return r.cache("build") }

// ToolchainDir holds what was found out about the machine's toolchains.
func (r *Repo) ToolchainDir() string { return r.cache("toolchain") }

// NoOverlayFile exists if the machine has refused an overlay mount.
func (r *Repo) NoOverlayFile() string { return r.cache("no-overlay") }

// IdleTreesDir holds copies of the tree that wait to be used again, where there are no overlays.
func (r *Repo) IdleTreesDir() string { return r.cache("idle-trees") }

// IdleCachesDir is IdleTreesDir for copies of the build cache.
func (r *Repo) IdleCachesDir() string { return r.cache("idle-caches") }

// TrashFor is where IdleTreesDir or IdleCachesDir is moved to be removed.
func (r *Repo) TrashFor(idleDir string) string { return r.cache("old-" + filepath.Base(idleDir)) }

// SessionsDir holds the gate's notes on each agent session.
func (r *Repo) SessionsDir() string { return r.cache("sessions") }

// ConsultsDir holds the lock of each consultation.
func (r *Repo) ConsultsDir() string { return r.cache("consults") }

// MemosDir holds small notes about tasks, all of which a full collection drops.
func (r *Repo) MemosDir() string { return r.cache("memos") }

// ToldFile is the memo of what those who wait for a task have been told.
func (r *Repo) ToldFile(id task.ID) string { return filepath.Join(r.MemosDir(), "told", string(id)) }

// ResultMemoFile is a memo of some kind that Git's hooks keep about a result that is not accepted.
func (r *Repo) ResultMemoFile(kind string, result store.Delta) string {
	return filepath.Join(r.MemosDir(), kind, result.Ref, string(result.Base+"-"+result.Result))
}
