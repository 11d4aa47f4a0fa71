package cli

import (
	"errors"
	"fmt"

	"git-dst/flows/fault"
)

// exitStatus ends a command that has already said all there is to say.
type exitStatus int //nolint:errname // it is a status first

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// statusOf returns the exit status for a kind of failure, or nil for none.
func statusOf(kind fault.Kind) error {
	if kind == "" {
		return nil
	}
	return exitStatus(exitCode(kind))
}

func exitCode(kind fault.Kind) int {
	return map[fault.Kind]int{
		fault.Internal: 1, fault.BadInput: 64, fault.Unverified: 65, fault.NotFound: 66, fault.Off: 69, fault.Worker: 70,
		fault.Conflict: 73, fault.NoCapacity: 75, fault.Setup: 78, fault.Deadline: 124, fault.Interrupted: 130,
	}[kind]
}

func (a *app) finish(err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	report := fault.ReportOf(err)
	a.err.Printf("git dst: %s\n", sentence(report.Message))
	if a.json && !a.printed {
		_ = a.printJSON(map[string]fault.Report{"error": report})
	}
	return exitCode(report.Kind)
}
