package task

import (
	"fmt"
	"strings"
	"time"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
)

// The refs that keep what attempts made, each followed by TASK/NAME/N.
const (
	ResultRefs   = "refs/dst/results/"
	LogRefs      = "refs/dst/logs/"
	AcceptedRefs = "refs/dst/accepted/" // a result as the project's Git converted it
)

// Attempt is one worker run on a deliverable.
type Attempt struct {
	N       int       `json:"n"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`

	Runtime  worker.Runtime  `json:"runtime,omitempty"`
	Provider string          `json:"provider,omitempty"`
	Model    string          `json:"model,omitempty"`
	Effort   provider.Effort `json:"effort,omitempty"`
	Spend    relay.Spend     `json:"spend,omitzero"`
	Children []Child         `json:"children,omitempty"`
	Heard    int             `json:"heard,omitempty"` // how many of its messages reached the worker

	Baseline Baseline  `json:"baseline,omitzero"`
	Result   object.ID `json:"result,omitempty"` // a commit; none if the attempt failed in preparation
	Tree     object.ID `json:"tree,omitempty"`   // the result's
	Worked   bool      `json:"worked,omitempty"` // the worker finished by itself

	IgnoredFiles

	Stat         clone.Stat           `json:"stat,omitzero"`
	Conflicts    map[string]object.ID `json:"conflicts,omitempty"`    // with the last result, and each file as the worker got it
	OutOfScope   int                  `json:"out_of_scope,omitempty"` // files
	Dropped      []view.Dropped       `json:"dropped,omitempty"`
	Masked       []Masked             `json:"masked,omitempty"`
	Placeholders []string             `json:"placeholders,omitempty"` // files with a credential's placeholder that is not theirs
	Kept         string               `json:"kept,omitempty"`         // the workspace, if it could not be captured whole
	Checks       *Checks              `json:"checks,omitempty"`
	Review       *Review              `json:"review,omitempty"`
	Failure      *Failure             `json:"failure,omitempty"`
}

// Child is a role that a worker called on. What it wrote and spent is part of the worker's attempt.
type Child struct {
	Role     string          `json:"role"`
	Depth    int             `json:"depth"`
	Provider string          `json:"provider"`
	Model    string          `json:"model"`
	Effort   provider.Effort `json:"effort,omitempty"`
	Spend    relay.Spend     `json:"spend"`
}

// Masked is a kind of credential that the provider was not shown.
type Masked struct {
	Kind string `json:"kind"`
	File string `json:"file,omitempty"` // of the baseline; none if it came from the brief, a dependency or a command
}

// Path is TASK/NAME/N, which ends the names of an attempt's refs.
func Path(id ID, name string, n int) string { return fmt.Sprintf("%s/%s/%d", id, name, n) }

// WriteResult stores tree as the commit that is the result of a, an attempt at d.
func WriteResult(s object.Store, t *Task, d *Deliverable, a *Attempt, tree object.ID) (object.ID, error) {
	message := strings.TrimSpace(d.Plan.Title() + "\n\nAttempt: " + Path(t.ID, d.Name, a.N))
	return object.WriteCommit(s, object.Commit{Tree: tree, Parent: a.Baseline.Commit, Time: time.Now(), Message: message})
}

// Baseline is what an attempt started from.
type Baseline struct {
	Commit   object.ID      `json:"commit"`
	Tree     object.ID      `json:"tree"`
	Source   object.ID      `json:"source"`             // the project's HEAD
	Prepared []string       `json:"prepared,omitempty"` // the user's uncommitted files that it includes
	Pending  []string       `json:"pending,omitempty"`  // accepted, uncommitted deliverables that it includes
	Needs    map[string]int `json:"needs,omitempty"`    // the attempt that it took of each deliverable it needs
	Known    view.Known     `json:"known,omitempty"`    // files with secret-looking names that workers may see
	Withhold []string       `json:"withhold,omitempty"` // the rules that were in force
}
