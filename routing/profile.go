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
	Exempt bool // a small concrete task, or a person's plan: no level binds it
	Items  []Item
}

// Item is what the profile rules see of a deliverable.
type Item struct {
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
	for _, item := range p.Items {
		if item.Started || item.Cancelled {
			continue
		}
		reasons := item.limits(policy)
		if reasons == nil && !p.Exempt {
			reasons = item.profile(policy)
		}
		for _, reason := range reasons {
			violations = append(violations, Violation{item.ID, reason})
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
func (i Item) limits(policy Policy) []Reason {
	here := situation{Request: Request{Card: Card{Kind: i.Kind}}, policy: policy}
	switch i.Resolved {
	case Worker:
		return here.objections(delegable, permitted)
	case NativeAgent:
		return here.objections(delegable)
	}
	return nil
}

func (i Item) profile(policy Policy) []Reason {
	explicit := i.Requested == Worker || i.Requested == Coordinator
	switch {
	case policy.Level == LevelAuto && policy.Mode == ModeAuto && explicit && !i.Kind.Protected():
		return []Reason{{AutoRequired, "routing chooses who does the ordinary work of a substantial plan", `Set executor "auto".`}}
	case policy.Level == Level75 && i.Resolved == Coordinator && i.eligible(policy):
		return []Reason{{RetentionRequired, "level 75 gives such work to a worker" + i.retentionFault(),
			`Set executor "worker", or give a retention whose code an attempt has recorded.`}}
	}
	return nil
}

// eligible reports whether a worker could do i, and nothing excuses it.
func (i Item) eligible(policy Policy) bool {
	return !i.Kind.Protected() && (policy.FullAccess || !i.Kind.Writes()) && !i.Cancelled && !i.retained()
}

func (i Item) retained() bool { return i.Retention != nil && i.retentionFault() == "" }

func (i Item) retentionFault() string {
	switch r := i.Retention; {
	case r == nil:
	case r.Problems() != nil:
		return ", and " + r.Problems()[0]
	case r.Code == SecretOrSigning && (i.Kind != Metadata || !i.Sensitive):
		return ", and secret_or_signing retains only metadata marked sensitive"
	case r.Code != SecretOrSigning && !slices.Contains(i.Recorded, r.Code):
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
	for _, item := range p.Items {
		switch {
		case policy.Level == Level50 && !item.Kind.Writes():
		case item.Resolved == Worker && (item.Started || !item.Cancelled):
			return false
		case !item.Started && item.eligible(policy):
			owed = true
		}
	}
	return owed
}
