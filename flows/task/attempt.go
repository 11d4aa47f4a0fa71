package task

import (
	"fmt"
	"time"

	"git-dst/flows/fault"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
	"git-dst/routing"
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

	Stat       clone.Stat           `json:"stat,omitzero"`
	Conflicts  map[string]object.ID `json:"conflicts,omitempty"`    // with the last result, and each file as the worker got it
	Ignored    []string             `json:"ignored,omitempty"`      // the first few new files in its scope that ignore rules left out
	OutOfScope int                  `json:"out_of_scope,omitempty"` // files
	Dropped    []view.Dropped       `json:"dropped,omitempty"`
	Kept       string               `json:"kept,omitempty"` // the workspace, if it could not be captured
	Checks     *Checks              `json:"checks,omitempty"`
	Review     *Review              `json:"review,omitempty"`
	Failure    *Failure             `json:"failure,omitempty"`
}

// Path is TASK/NAME/N, which ends the names of an attempt's refs.
func Path(id ID, name string, n int) string { return fmt.Sprintf("%s/%s/%d", id, name, n) }

// Baseline is what an attempt started from.
type Baseline struct {
	Commit   object.ID      `json:"commit"`
	Tree     object.ID      `json:"tree"`
	Source   object.ID      `json:"source"`             // the project's HEAD
	Prepared []string       `json:"prepared,omitempty"` // the user's uncommitted files that it includes
	Pending  []string       `json:"pending,omitempty"`  // accepted, uncommitted deliverables that it includes
	Needs    map[string]int `json:"needs,omitempty"`    // the attempt that it took of each deliverable it needs
	Known    view.Known     `json:"known,omitempty"`    // files with secret-looking names that workers may see
}

// Checks is the outcome of a deliverable's checks on one tree.
type Checks struct {
	Tree     object.ID  `json:"tree"`
	Runs     []CheckRun `json:"runs"`
	Withheld int        `json:"withheld,omitempty"` // files that the checks could not see
}

// CheckRun is one command's outcome.
type CheckRun struct {
	Command  string  `json:"command"`
	Exit     int     `json:"exit"`
	Seconds  float64 `json:"seconds"`
	Error    string  `json:"error,omitempty"`    // why it could not run to its end
	Baseline Outcome `json:"baseline,omitempty"` // the same command's there; known only after a failure
}

// Passed reports whether the command succeeded.
func (r CheckRun) Passed() bool { return r.Exit == 0 && r.Error == "" }

// Outcome sums up some checks.
type Outcome string

// The outcomes. With no checks there is no pass.
const (
	Unchecked    Outcome = "unchecked"
	ChecksPassed Outcome = "passed"
	ChecksFailed Outcome = "failed"
)

// Outcome sums up c, which may be nil.
func (c *Checks) Outcome() Outcome {
	if c == nil || len(c.Runs) == 0 {
		return Unchecked
	}
	if c.FirstFailure() != nil {
		return ChecksFailed
	}
	return ChecksPassed
}

// FirstFailure returns the first command that failed, or nil.
func (c *Checks) FirstFailure() *CheckRun {
	for i, r := range c.Runs {
		if !r.Passed() {
			return &c.Runs[i]
		}
	}
	return nil
}

// Stage is a part of an attempt.
type Stage string

// The stages.
const (
	Preparation Stage = "preparation"
	Work        Stage = "work"
	Capture     Stage = "capture"
	Checking    Stage = "check"
)

// Cause says whose fault a failure in Preparation is.
type Cause string

// The causes.
const (
	Environment Cause = "environment"
	Admission   Cause = "admission"
)

// Failure is why an attempt did not finish.
type Failure struct {
	Kind    fault.Kind `json:"kind"`
	Stage   Stage      `json:"failure_stage"`
	Cause   Cause      `json:"preparation_cause,omitempty"`
	Message string     `json:"message"`
	Missing string     `json:"missing,omitempty"` // the dependency that the worker stopped for
	Stuck   bool       `json:"stuck,omitempty"`   // the worker itself got nowhere
	Refused bool       `json:"refused,omitempty"` // the provider rejected the key, or the account has no funds
}

// Verdict is a judgement of a deliverable.
type Verdict struct {
	Event     Event           `json:"verdict"` // Accept, Done, Rework, Reject or Cancel
	Attempt   int             `json:"attempt,omitempty"`
	At        time.Time       `json:"at"`
	By        string          `json:"by,omitempty"` // an agent's session; empty for a person
	Reason    string          `json:"reason,omitempty"`
	Cause     routing.Cause   `json:"cause,omitempty"`       // of a rework or a rejection
	Cost      *routing.Micros `json:"cost_micros,omitempty"` // the coordinator's, reported with Done
	Repair    Repair          `json:"repair,omitempty"`      // if the plan gave it
	Routine   bool            `json:"routine,omitempty"`     // no one judged the work, so routing learns nothing
	Overrides []string        `json:"overrides,omitempty"`
}
