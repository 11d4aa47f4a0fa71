package attempt

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings/auth"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
)

// withRemedy adds the next actions to the failures of a worker's run that the user can mend.
func (a *attempt) withRemedy(err error, role *roleRun) error {
	rework := next.Rework.On(a.ref())
	if errors.Is(err, relay.ErrCap) {
		return fault.WithNext(fmt.Errorf("%w; the work so far is kept", err),
			rework.Saying("to go on, as each attempt gets its cap afresh within the task's"),
			rework.Set(next.MaxCost, "USD").Set(next.MaxTaskCost, "USD").Saying("to raise them"))
	}
	refusal, ok := errors.AsType[*provider.StatusError](err)
	switch {
	case !ok || len(fault.ActionsOf(err)) > 0:
	case refusal.Status == http.StatusUnauthorized:
		return fault.WithNext(err, auth.SetAction(role.Provider), rework.Then())
	case refusal.Status == http.StatusPaymentRequired:
		return fault.WithNext(err, next.Do("add funds"), rework.Then())
	}
	return err
}

// missingDependency is the failure of a worker that has stopped for want of something, which it names in its own words.
func (a *attempt) missingDependency(name string) error {
	return fault.Worker.Errorf("the worker needs a dependency that is not installed: %s", strings.Join(strings.Fields(name), " ")).
		Next(next.Do("install it"), next.Rework.On(a.ref()).Then())
}
