package task

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// Stage is a part of an attempt.
type Stage string

// The stages.
const (
	Preparation Stage = "preparation"
	Work        Stage = "work"
	Capture     Stage = "capture"
	Checking    Stage = "check"
)

// PreparationCause says whose fault a failure in Preparation is.
type PreparationCause string

// The causes.
const (
	Environment PreparationCause = "environment"
	Admission   PreparationCause = "admission"
)

// Failure is why an attempt did not finish.
type Failure struct {
	Kind  fault.Kind       `json:"kind"`
	Stage Stage            `json:"failure_stage"`
	Cause PreparationCause `json:"preparation_cause,omitempty"`

	Message string        `json:"message"`          // the three fields below, worded for a terminal
	Problem string        `json:"problem"`          // what happened, and why
	Output  string        `json:"output,omitempty"` // of the prepare or service command, if that is what failed
	Actions []next.Action `json:"actions,omitempty"`

	Missing    string `json:"missing,omitempty"` // the dependency that the worker stopped for
	Stuck      bool   `json:"stuck,omitempty"`   // the worker itself got nowhere
	BadAccount bool   `json:"refused,omitempty"` // the provider rejected the key, or the account has no funds
}

// NewFailure describes err as the reason why an attempt ended in a stage.
func NewFailure(stage Stage, cause PreparationCause, err error) *Failure {
	report := fault.ReportOf(err)
	return &Failure{Kind: fault.KindOf(err), Stage: stage, Cause: cause, Message: report.Message, Problem: report.Problem, Actions: report.Actions}
}

// UnmarshalJSON also reads the failures that earlier versions stored, which have only a message.
func (f *Failure) UnmarshalJSON(data []byte) error {
	type fields Failure // without this method
	if err := json.Unmarshal(data, (*fields)(f)); err != nil {
		return err
	}
	if f.Problem == "" {
		f.splitMessage()
	}
	return nil
}

// splitMessage fills in f from a message whose first line is the problem, and whose last
// line is advice. The advice stays in words, since it cannot be parsed into verbs reliably.
func (f *Failure) splitMessage() {
	lines := strings.Split(strings.TrimSpace(f.Message), "\n")
	f.Problem = strings.TrimSuffix(lines[0], ".")
	if last := len(lines) - 1; last > 0 {
		first, size := utf8.DecodeRuneInString(lines[last])
		f.Output = strings.Join(lines[1:last], "\n")
		f.Actions = []next.Action{next.Do(string(unicode.ToLower(first)) + lines[last][size:])}
	}
}
