package task

import (
	"git-dst/gitstate/object"
)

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
