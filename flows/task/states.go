package task

import (
	"slices"
	"time"

	"git-dst/flows/fault"
)

// State is where a deliverable stands. Only a live supervisor has deliverables
// that are Queued or Running.
type State string

// The states.
const (
	Planned   State = "planned"
	Waiting   State = "waiting" // asked for; it is queued once it has what it needs
	Queued    State = "queued"
	Running   State = "running"
	Halted    State = "halted"
	Ready     State = "ready" // the worker has finished
	Failed    State = "failed"
	Accepted  State = "accepted"
	Rejected  State = "rejected"
	Cancelled State = "cancelled"
)

// Event is something that happens to a deliverable.
type Event string

// The events.
const (
	Launch  Event = "launch"
	Queue   Event = "queue"
	Block   Event = "block"
	Start   Event = "start"
	Finish  Event = "finish"
	Checked Event = "checked" // by hand, after the supervisor could not
	Fail    Event = "fail"
	Halt    Event = "halt"
	Resume  Event = "resume"
	Rework  Event = "rework"
	Accept  Event = "accept"
	Reject  Event = "reject"
	Restore Event = "reject --undo"
	Cancel  Event = "cancel"
	Done    Event = "done"
	Reopen  Event = "reopen" // the coordinator writes to what it had called done
)

// transitions is the state machine.
var transitions = []struct {
	event Event
	from  []State
	to    State
}{
	{Launch, []State{Planned}, Waiting},
	{Queue, []State{Waiting}, Queued},
	{Block, []State{Queued}, Waiting},
	{Start, []State{Queued}, Running},
	{Finish, []State{Running}, Ready},
	{Checked, []State{Halted, Failed}, Ready},
	{Fail, []State{Running}, Failed},
	{Halt, []State{Waiting, Queued, Running}, Halted},
	{Resume, []State{Halted}, Waiting},
	{Rework, []State{Ready, Failed, Halted, Rejected}, Waiting},
	{Accept, []State{Ready, Failed, Halted}, Accepted},
	{Reject, []State{Ready, Failed, Halted}, Rejected},
	{Restore, []State{Rejected}, Ready},
	{Cancel, []State{Planned, Waiting, Queued, Running, Halted, Ready, Failed}, Cancelled},
	{Done, []State{Planned, Waiting, Halted, Failed, Rejected, Cancelled}, Accepted},
	{Reopen, []State{Accepted}, Planned},
}

// Events lists every event of the state machine.
func Events() (all []Event) {
	for _, rule := range transitions {
		all = append(all, rule.event)
	}
	return all
}

func (d *Deliverable) next(e Event) (State, bool) {
	for _, rule := range transitions {
		if rule.event == e {
			return rule.to, slices.Contains(rule.from, d.State)
		}
	}
	return "", false
}

// Can reports whether e can happen to d now.
func (d *Deliverable) Can(e Event) bool {
	_, ok := d.next(e)
	switch e {
	case Launch:
		return ok && d.ByWorker()
	case Reopen:
		return ok && !d.ByWorker()
	case Checked:
		return ok && d.onlyChecksRemain()
	case Restore:
		return ok && d.Last() != nil && d.Last().Result != "" && d.Last().Failure == nil
	case Accept:
		return ok && d.Result() != nil
	}
	return ok
}

// Apply makes e happen to d. For an event that the user asked for, standing.Check explains a refusal better.
func (t *Task) Apply(d *Deliverable, e Event) error {
	if !d.Can(e) {
		return fault.Conflict.Errorf("%s is %s, so '%s' does not apply", t.Ref(d), d.State, e)
	}
	if e == Start && !d.onlyChecksRemain() {
		d.Attempts = append(d.Attempts, &Attempt{N: len(d.Attempts) + 1, Started: time.Now().UTC()})
	}
	d.State, _ = d.next(e)
	d.Stop = ""
	return nil
}

// StartAt applies Start to d, whose turn in the queue came at the given time.
func (t *Task) StartAt(d *Deliverable, turn time.Time) error {
	before := len(d.Attempts)
	err := t.Apply(d, Start)
	if len(d.Attempts) > before {
		d.Last().Started = turn
	}
	return err
}

// onlyChecksRemain reports whether d was stopped after its worker had finished.
func (d *Deliverable) onlyChecksRemain() bool {
	a := d.Last()
	reworked := slices.ContainsFunc(d.Verdicts, func(v Verdict) bool { return v.Attempt == len(d.Attempts) })
	return a != nil && a.Worked && a.Result != "" && a.Checks == nil && len(d.Plan.Checks) > 0 && !reworked
}
