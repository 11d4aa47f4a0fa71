// Package fault gives errors a kind, which a caller can act on, and next actions,
// which each door puts in its own terms. An error's text is only what happened and why.
package fault

import (
	"errors"
	"fmt"

	"git-dst/flows/fault/next"
)

// Kind is a class of failure.
type Kind string

// The kinds of failure.
const (
	Internal    Kind = "internal"
	BadInput    Kind = "input"
	Unverified  Kind = "verification" // checks or verification failed
	NotFound    Kind = "not-found"
	Off         Kind = "off"
	Worker      Kind = "worker" // the worker or its provider failed
	Conflict    Kind = "conflict"
	NoCapacity  Kind = "capacity"
	Setup       Kind = "setup" // settings or preparation
	Deadline    Kind = "deadline"
	Interrupted Kind = "interrupted"
)

// Stopped reports whether work that ended with k was only stopped, and did not fail.
func (k Kind) Stopped() bool { return k == Interrupted || k == Deadline }

// Error is a problem of some kind, with the ways on from it.
type Error struct {
	problem error
	kind    Kind
	actions []next.Action
}

func (e *Error) Error() string { return e.problem.Error() }
func (e *Error) Unwrap() error { return e.problem }

// Errorf is fmt.Errorf for an error of kind k.
func (k Kind) Errorf(format string, args ...any) *Error {
	return &Error{problem: fmt.Errorf(format, args...), kind: k}
}

// Next returns e with the actions that lead on from it, in place of those of any error that it wraps.
func (e *Error) Next(actions ...next.Action) error { return &Error{e.problem, e.kind, actions} }

// Wrap gives err the kind k, unless it is nil or has a kind already.
func (k Kind) Wrap(err error) error {
	if err == nil || KindOf(err) != Internal {
		return err
	}
	return &Error{problem: err, kind: k}
}

// WithNext gives err, which must not be nil, next actions, and leaves it its kind.
func WithNext(err error, actions ...next.Action) error { return &Error{err, KindOf(err), actions} }

// ActionsOf returns the next actions of the outermost error in err that has any.
func ActionsOf(err error) []next.Action {
	for {
		e, ok := errors.AsType[*Error](err)
		if !ok {
			return lowerActions(err)
		}
		if len(e.actions) > 0 {
			return e.actions
		}
		err = e.problem
	}
}

// KindOf returns the kind of err, which must not be nil.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.kind
	}
	return lowerKind(err)
}

// Report is an error as a door gives it.
type Report struct {
	Kind    Kind          `json:"kind"`
	Message string        `json:"message"` // the problem, and the actions as commands
	Problem string        `json:"problem"`
	Actions []next.Action `json:"actions,omitempty"`
}

// ReportOf describes err, which must not be nil.
func ReportOf(err error) Report {
	err = withStorageAdvice(err)
	actions := ActionsOf(err)
	return Report{KindOf(err), next.ForShell(err.Error(), actions...), err.Error(), actions}
}
