package routing

import (
	"fmt"
	"slices"
	"time"
)

// Code names a reason for programs. Besides the constants there are
// "undeclared_TRAIT", for a trait that is not known, and "ineligible_TRAIT".
type Code string

// Reasons to keep work with the coordinator.
const (
	RoutingDisabled      Code = "routing_disabled"
	ProtectedKind        Code = "protected_kind"
	WriteNeedsFullAccess Code = "write_requires_full_access"
	ProtectedRisk        Code = "protected_risk"
	VerificationRequired Code = "declared_verification_required"
	CoolingDown          Code = "quality_failure_cooldown"
	InsufficientSavings  Code = "insufficient_measured_savings"
	QualityBelowBar      Code = "learned_quality_below_threshold"
	TrialExpired         Code = "recovery_trial_expired"
)

// Reasons to give work to a worker, and reasons not to follow a recommendation.
const (
	Eligible       Code = "immediate_eligible"
	RecoveryTrial  Code = "recovery_trial"
	ExplicitChoice Code = "explicit_executor"
	ModeNotAuto    Code = "routing_mode_not_auto"
)

// Reason says why, and what can be done about it. Routing knows no commands:
// where the next step is one, it leaves Next for the caller to fill in by the Code.
type Reason struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// situation is all that a rule may look at.
type situation struct {
	Request
	policy   Policy
	summary  *Summary
	estimate Estimate
	now      time.Time
}

// A rule returns its objections to giving the work to a worker.
type rule func(*situation) []Reason

// admission is the one path to a worker.
var admission = []rule{enabled, delegable, permitted, bounded, verifiable, rested, economical, capable}

func (s *situation) objections(rules ...rule) []Reason {
	var reasons []Reason
	for _, rule := range rules {
		reasons = append(reasons, rule(s)...)
		if len(reasons) > 0 && (reasons[0].Code == RoutingDisabled || reasons[0].Code == ProtectedKind) {
			break // no change to the card would help
		}
	}
	return reasons
}

func enabled(s *situation) []Reason {
	if s.policy.Mode != ModeOff {
		return nil
	}
	return []Reason{{Code: RoutingDisabled, Message: "routing is off"}}
}

func delegable(s *situation) []Reason {
	if !s.Card.Kind.Protected() {
		return nil
	}
	return []Reason{{ProtectedKind, fmt.Sprintf("%s work stays with the coordinator", s.Card.Kind), "Do it yourself."}}
}

func permitted(s *situation) []Reason {
	if s.policy.FullAccess || !s.Card.Kind.Writes() {
		return nil
	}
	return []Reason{{Code: WriteNeedsFullAccess, Message: "workers are read-only here"}}
}

func bounded(s *situation) []Reason {
	verification := []string{"reproducer", "tests"}
	if !s.Card.Kind.Writes() || s.Card.Kind == Documentation {
		verification = append(verification, "manual")
	}
	// In the order of Traits; nil admits any known value.
	admitted := [...][]string{nil, nil, nil, {"local", "component"}, verification, {"clear"}, {"low", "medium"}, {"small", "medium"}}

	var reasons []Reason
	traits := Traits()
	for i, value := range s.Card.fields() {
		name := traits[i].Name
		switch {
		case *value == "" || *value == Unknown:
			reasons = append(reasons, Reason{Code("undeclared_" + name), name + " is not known",
				fmt.Sprintf("Set features.%s to one of: %s.", name, join(traits[i].Values[:len(traits[i].Values)-1]))})
		case name == "risk" && *value == "protected":
			reasons = append(reasons, Reason{ProtectedRisk, "work of protected risk stays with the coordinator", "Do it yourself."})
		case admitted[i] != nil && !slices.Contains(admitted[i], *value):
			reasons = append(reasons, Reason{Code("ineligible_" + name), fmt.Sprintf("%s is %s", name, *value),
				fmt.Sprintf("Do it yourself, or carve out a part whose %s is one of: %s.", name, join(admitted[i]))})
		}
	}
	return reasons
}

func verifiable(s *situation) []Reason {
	if s.HasChecks || s.HasAcceptance && s.Card.Verification == "manual" {
		return nil
	}
	return []Reason{{VerificationRequired, "nothing says how to verify the result",
		"Add checks; for reading or documentation, acceptance criteria will do."}}
}

func rested(s *situation) []Reason {
	pause, ok := s.summary.Cooldown(s.policy.Config, s.now)
	if !ok {
		return nil
	}
	return []Reason{{CoolingDown, "such work was rejected, or reworked three times, a short while ago",
		fmt.Sprintf("Do it yourself, or plan it anew in %s.", pause.Until.Sub(s.now.Truncate(time.Second)))}}
}

func economical(s *situation) []Reason {
	if !s.estimate.poorEconomics(s.policy.Config) {
		return nil
	}
	return []Reason{{Code: InsufficientSavings, Message: fmt.Sprintf("such work has cost $%.4f by a worker and $%.4f by the coordinator",
		s.estimate.WorkerCost.USD, s.estimate.CoordinatorCost.USD)}}
}

// capable yields to a manual level: there the user has said how much to delegate.
func capable(s *situation) []Reason {
	e := s.estimate
	if s.policy.Level != LevelAuto && s.Executor == Auto || !e.PoorQuality(s.policy.Config) {
		return nil
	}
	return []Reason{{Code: QualityBelowBar, Message: "workers get " + e.Rate() + " of such work accepted"}}
}

// Underspecified reports whether reasons keep work only for want of a fit scope or of a way to verify it.
func Underspecified(reasons []Reason) bool {
	wants := []Code{
		VerificationRequired, "ineligible_verification",
		"undeclared_domain", "undeclared_localization", "undeclared_scope_size", "ineligible_scope_size",
	}
	return !slices.ContainsFunc(reasons, func(r Reason) bool { return !slices.Contains(wants, r.Code) })
}
