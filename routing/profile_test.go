package routing

import (
	"strings"
	"testing"
)

func TestViolations(t *testing.T) {
	item := func(kind Kind, executor Executor, changes ...func(*Deliverable)) Deliverable {
		i := Deliverable{ID: "a", Kind: kind, Requested: executor, Resolved: executor}
		for _, change := range changes {
			change(&i)
		}
		return i
	}
	started := func(i *Deliverable) { i.Started = true }
	cancelled := func(i *Deliverable) { i.Cancelled = true }
	routed := func(i *Deliverable) { i.Requested = Auto }
	sensitive := func(i *Deliverable) { i.Sensitive = true }
	recorded := func(i *Deliverable) { i.Recorded = []RetentionCode{DependencyUnavailable} }
	retain := func(code RetentionCode) func(*Deliverable) {
		return func(i *Deliverable) { i.Retention = &Retention{code, "needs the staging database"} }
	}
	plan := func(items ...Deliverable) Plan { return Plan{Deliverables: items} }
	at := func(level Level, full bool) Policy { return Policy{DefaultConfig(), level, full} }
	advisory := autoPolicy()
	advisory.Mode = ModeAdvisory

	for _, tt := range []struct {
		name   string
		policy Policy
		plan   Plan
		want   string
	}{
		{"auto, routed", autoPolicy(), plan(item(Test, Worker, routed), item(Test, Coordinator, routed)), ""},
		{"auto, explicit", autoPolicy(), plan(item(Test, Worker), item(Review, Coordinator)), "auto_executor_required, auto_executor_required"},
		{"auto, exceptions", autoPolicy(), plan(item(Security, Coordinator), item(Review, NativeAgent), item(Test, Worker, started)), ""},
		{"auto, small", autoPolicy(), Plan{true, []Deliverable{item(Test, Coordinator)}}, ""},
		{"advisory, explicit", advisory, plan(item(Test, Worker)), ""},
		{"protected, even if small", autoPolicy(), Plan{true, []Deliverable{item(Security, Worker), item(Production, NativeAgent)}}, "protected_kind, protected_kind"},
		{"read-only wins over 75", at(Level75, false), plan(item(Test, Worker), item(Test, Coordinator)), "write_requires_full_access"},
		{"25", at(Level25, true), plan(item(Test, Coordinator)), ""},
		{"50, only a review", at(Level50, true), plan(item(Test, Coordinator), item(Review, Worker)), "worker_required"},
		{"50, a share", at(Level50, true), plan(item(Test, Coordinator), item(Fixture, Worker)), ""},
		{"50, a share cancelled", at(Level50, true), plan(item(Test, Coordinator), item(Fixture, Worker, cancelled)), "worker_required"},
		{"50, native instead", at(Level50, true), plan(item(Test, NativeAgent)), "worker_required"},
		{"50, read-only", at(Level50, false), plan(item(Test, Coordinator)), ""},
		{"75, kept", at(Level75, true), plan(item(Test, Coordinator)), "retention_required, worker_required"},
		{"75, a kept review", at(Level75, false), plan(item(Review, Coordinator)), "retention_required"},
		{"75, claimed", at(Level75, true), plan(item(Test, Worker), item(Test, Coordinator, retain(DependencyUnavailable))), "retention_required"},
		{"75, recorded", at(Level75, true), plan(item(Test, Coordinator, retain(DependencyUnavailable), recorded)), ""},
		{"75, secret", at(Level75, true), plan(item(Metadata, Coordinator, retain(SecretOrSigning), sensitive)), ""},
		{"75, not secret", at(Level75, true), plan(item(Test, Worker), item(Test, Coordinator, retain(SecretOrSigning), sensitive)), "retention_required"},
		{"75, over", at(Level75, true), plan(item(Test, Coordinator, cancelled), item(Test, Coordinator, started)), ""},
	} {
		var reasons []Reason
		for _, v := range tt.plan.Violations(tt.policy) {
			reasons = append(reasons, v.Reason)
		}
		if got := codes(reasons); got != tt.want {
			t.Errorf("%s: %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestProblems(t *testing.T) {
	for _, tt := range []struct{ got, want []string }{
		{Features{}.Problems(), nil},
		{Features{Domain: "Go", Risk: "tiny"}.Problems(), []string{`features.domain is "Go"; use one of: python,`, "features.risk"}},
		{Retention{"ownership", " ab  "}.Problems(), []string{"retention.code", "retention.evidence needs at least 5"}},
		{NativeException{ExplicitUserRequest, "", "the user asked for a Claude subagent"}.Problems(), nil},
		{NativeException{ExplicitUserRequest, "", "用户明确要求使用原生子代理来完成"}.Problems(), nil},
		{NativeException{NativeCapability, "", "Faster, in parallel!"}.Problems(), []string{"native_exception.capability", "native_exception.evidence gives no reason"}},
		{NativeException{}.Problems(), []string{"native_exception.code is missing", "native_exception.evidence"}},
		{DelegationReasonProblems("needs an isolated context"), []string{"delegation_reason gives no reason"}},
	} {
		ok := len(tt.got) == len(tt.want)
		for i := 0; ok && i < len(tt.got); i++ {
			ok = strings.HasPrefix(tt.got[i], tt.want[i])
		}
		if !ok {
			t.Errorf("problems are %q, want %q", tt.got, tt.want)
		}
	}
}
