package routing

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"
)

// Policy is what the user has chosen. Routing changes none of it.
type Policy struct {
	Config
	Level      Level
	FullAccess bool // the effective access
}

// Request asks who should do a deliverable.
type Request struct {
	ID            string // the deliverable's, unique in the project
	Planned       []byte // the deliverable as planned, in any stable encoding
	Card          Card
	Executor      Executor
	HasChecks     bool
	HasAcceptance bool
	Pool          *Summary // of the card's [Family.Pool]; nil is empty
}

// Decision is the answer to a [Request], to be stored with the deliverable.
type Decision struct {
	ID          string    `json:"id"`
	Binding     string    `json:"binding"` // SHA-256 of the deliverable as planned
	Card        Card      `json:"card"`
	Mode        Mode      `json:"mode"`
	Requested   Executor  `json:"requested"`
	Recommended Executor  `json:"recommended"`
	Resolved    Executor  `json:"resolved"`
	Reasons     []Reason  `json:"reasons"` // never empty; the first accounts for Resolved
	Estimate    Estimate  `json:"estimate"`
	At          time.Time `json:"at"`
}

// Recommend answers a request from this, its family's summary, and changes
// nothing. It grants no recovery trial.
func (s *Summary) Recommend(r Request, p Policy, now time.Time) Decision {
	here := situation{r, p, s, s.Estimate(r.Card, p.Config, now).borrow(r.Pool, r.Card.ScopeSize, p.Config, now), now}
	d := Decision{
		ID: r.ID, Binding: binding(r.Planned), Card: r.Card, Mode: p.Mode, Estimate: here.estimate, At: now,
		Requested: r.Executor, Recommended: Coordinator, Reasons: here.objections(admission...),
	}
	if len(d.Reasons) == 0 {
		d.Recommended, d.Reasons = Worker, []Reason{{Code: Eligible, Message: "the work is bounded and verifiable, and no record speaks against it"}}
	}
	d.Resolved = d.Recommended
	switch {
	case r.Executor != Auto:
		d.overrule(r.Executor, Reason{Code: ExplicitChoice, Message: "the executor was chosen explicitly"})
	case p.Mode == ModeAdvisory || p.Mode == ModeShadow:
		d.overrule(Coordinator, Reason{Code: ModeNotAuto, Message: fmt.Sprintf("routing is in %s mode and assigns nothing", p.Mode)})
	}
	return d
}

func (d *Decision) overrule(executor Executor, why Reason) {
	d.Resolved, d.Reasons = executor, slices.Insert(d.Reasons, 0, why)
}

// Decide is [Summary.Recommend] for work that is really planned: where only a
// poor record objects, it counts the case and may grant a recovery trial. Store
// s with the decision, and do not ask again while [Decision.Covers] holds.
func (s *Summary) Decide(r Request, p Policy, now time.Time) Decision {
	d := s.Recommend(r, p, now)
	// The quality rule is last, so it comes first only when it is alone.
	if d.Reasons[0].Code == QualityBelowBar && s.Recovery.offer(r.ID, r.Card, p.RecoveryRate, now) {
		d.overrule(Worker, Reason{RecoveryTrial, "this is a trial of whether workers have improved", "Launch it within an hour."})
	}
	return d
}

// Launch returns the reasons why a deliverable that resolved to a worker may
// not make its first attempt now, for time has passed since it was planned.
// With none, store s: a recovery trial has been marked as started.
func (s *Summary) Launch(d Decision, p Policy, now time.Time) []Reason {
	here := situation{Request: Request{Card: d.Card}, policy: p, summary: s, now: now}
	if d.Requested != Auto {
		return here.objections(delegable, permitted)
	}
	if reasons := here.objections(enabled, delegable, permitted, rested); reasons != nil {
		return reasons
	}
	if d.Trial() && !s.Recovery.start(d.ID, now) {
		return []Reason{{TrialExpired, "its recovery trial was not launched within an hour", "Do it yourself, or plan it anew."}}
	}
	return nil
}

// Trial reports whether d grants a recovery trial.
func (d Decision) Trial() bool { return d.Reasons[0].Code == RecoveryTrial }

// Covers reports whether d was made for the deliverable exactly as now planned.
func (d Decision) Covers(planned []byte) bool { return d.Binding == binding(planned) }

func binding(planned []byte) string {
	sum := sha256.Sum256(planned)
	return hex.EncodeToString(sum[:])
}

// Shown returns the reasons to show when a plan is registered. Shadow mode
// keeps its recommendation to itself. An explicit choice, such as a person's
// run, hears only what the record has against workers.
func (d Decision) Shown() []Reason {
	switch {
	case d.Requested == Auto && d.Mode == ModeShadow:
		return d.Reasons[:1]
	case d.Requested == Auto:
		return d.Reasons
	case d.Requested != Worker || d.Mode == ModeShadow:
		return nil
	}
	var advice []Reason
	for _, r := range d.Reasons {
		if r.Code == CoolingDown || r.Code == InsufficientSavings || r.Code == QualityBelowBar {
			advice = append(advice, Reason{Code: r.Code, Message: r.Message})
		}
	}
	return advice
}
