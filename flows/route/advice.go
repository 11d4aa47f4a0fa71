package route

import (
	"fmt"

	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/routing"
)

// nextStep says what to do about a reason. Routing words the steps that only change the plan;
// those that take a command are chosen here, by the reason's code. The words are stored with
// the decision and are the "next" of its JSON, so they are the same at every door.
func nextStep(r routing.Reason) string {
	switch r.Code {
	case routing.RoutingDisabled, routing.ModeNotAuto:
		return mention("Name an executor, or run %s.", next.RoutingConfigure.On().Set(next.Mode, string(routing.ModeAuto)))
	case routing.WriteNeedsFullAccess:
		return mention("The user can allow writes with %s.", next.ConfigSet.On().With(next.Project).Set(next.Access, string(settings.FullAccess)))
	case routing.InsufficientSavings, routing.QualityBelowBar:
		return mention("Do it yourself; %s compares efforts and models.", next.RoutingStats.On())
	}
	return r.Next
}

func mention(sentence string, a next.Action) string {
	_, command := next.AsCommand(a)
	return fmt.Sprintf(sentence, command)
}

// advised returns a new decision with the next step of each reason.
func advised(d routing.Decision) routing.Decision {
	if d.Trial() { // it overrules its only objection, which then calls for nothing
		return d
	}
	for i, r := range d.Reasons {
		d.Reasons[i].Next = nextStep(r)
	}
	return d
}

// shown is d.Shown. Whoever chose a worker against the record is not told to do otherwise, only where to look.
func shown(d routing.Decision) []routing.Reason {
	reasons := d.Shown()
	if d.Requested == routing.Worker {
		for i := range reasons {
			reasons[i].Next = mention("See %s.", next.RoutingStats.On())
		}
	}
	return reasons
}

// Decision is a routing decision as a door shows it.
type Decision struct{ routing.Decision }

// String describes d for people, in a few lines.
func (d Decision) String() string { return d.Describe(shown(d.Decision)) }
