package routing

import (
	"fmt"
	"slices"
)

// Ways in which a plan breaks the user's profile, besides [ProtectedKind] and
// [WriteNeedsFullAccess].
const (
	AutoRequired      Code = "auto_executor_required"
	WorkerRequired    Code = "worker_required"
	RetentionRequired Code = "retention_required"
)

// Plan is what the profile rules see of a plan that is otherwise valid.
type Plan struct {
	Exempt       bool // a small concrete task, or a person's plan: no level binds it
	Deliverables []Deliverable
}

// Deliverable is what the profile rules see of a deliverable.
type Deliverable struct {
	ID        string
	Kind      Kind
	Requested Executor
	Resolved  Executor
	Started   bool
	Cancelled bool
	Sensitive bool
	Retention *Retention
	Recorded  []RetentionCode // why attempts at it could not start
}

// Violation is a broken rule. ID is empty if the plan as a whole breaks it.
type Violation struct {
	ID string `json:"id,omitempty"`
	Reason
}

// Violations lists every way in which the plan breaks the policy. What has
// started or was cancelled breaks none, whatever has changed since.
//
// A native agent's attestation is not checked again here: see
// [NativeException.Problems] and [DelegationReasonProblems].
func (p Plan) Violations(policy Policy) []Violation {
	var violations []Violation
	for _, d := range p.Deliverables {
		if d.Started || d.Cancelled {
			continue
		}
		reasons := d.limits(policy)
		if reasons == nil && !p.Exempt {
			reasons = d.profile(policy)
		}
		for _, reason := range reasons {
			violations = append(violations, Violation{d.ID, reason})
		}
	}
	if !p.Exempt && p.lacksWorker(policy) {
		violations = append(violations, Violation{Reason: Reason{WorkerRequired,
			fmt.Sprintf("level %s gives workers some of the work, and this plan gives them none", policy.Level),
			`Set executor "worker" on a deliverable that writes.`}})
	}
	return violations
}

// limits are the rules that hold at every level.
func (d Deliverable) limits(policy Policy) []Reason {
	here := situation{Request: Request{Card: Card{Kind: d.Kind}}, policy: policy}
	switch d.Resolved {
	case Worker:
		return here.objections(delegable, permitted)
	case NativeAgent:
		return here.objections(delegable)
	}
	return nil
}

func (d Deliverable) profile(policy Policy) []Reason {
	explicit := d.Requested == Worker || d.Requested == Coordinator
	switch {
	case policy.Level == LevelAuto && policy.Mode == ModeAuto && explicit && !d.Kind.Protected():
		return []Reason{{AutoRequired, "routing chooses who does the ordinary work of a substantial plan", `Set executor "auto".`}}
	case policy.Level == Level75 && d.Resolved == Coordinator && d.eligible(policy):
		return []Reason{{RetentionRequired, "level 75 gives such work to a worker" + d.retentionFault(),
			`Set executor "worker", or give a retention whose code an attempt has recorded.`}}
	}
	return nil
}

// eligible reports whether a worker could do d, and nothing excuses it.
func (d Deliverable) eligible(policy Policy) bool {
	return !d.Kind.Protected() && (policy.FullAccess || !d.Kind.Writes()) && !d.Cancelled && !d.retained()
}

func (d Deliverable) retained() bool { return d.Retention != nil && d.retentionFault() == "" }

func (d Deliverable) retentionFault() string {
	switch r := d.Retention; {
	case r == nil:
	case r.Problems() != nil:
		return ", and " + r.Problems()[0]
	case r.Code == SecretOrSigning && (d.Kind != Metadata || !d.Sensitive):
		return ", and secret_or_signing retains only metadata marked sensitive"
	case r.Code != SecretOrSigning && !slices.Contains(d.Recorded, r.Code):
		return fmt.Sprintf(", and no attempt has recorded %s", r.Code)
	}
	return ""
}

// lacksWorker reports whether the level owes workers a share that they lack.
// At 50 only writing counts.
func (p Plan) lacksWorker(policy Policy) bool {
	if !policy.FullAccess || policy.Level != Level50 && policy.Level != Level75 {
		return false
	}
	owed := false
	for _, d := range p.Deliverables {
		switch {
		case policy.Level == Level50 && !d.Kind.Writes():
		case d.Resolved == Worker && (d.Started || !d.Cancelled):
			return false
		case !d.Started && d.eligible(policy):
			owed = true
		}
	}
	return owed
}
