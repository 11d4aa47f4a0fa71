package routing

import "slices"

// Kind says what sort of work a deliverable is.
type Kind string

// Kinds that change files.
const (
	Implementation Kind = "implementation"
	Test           Kind = "test"
	Fixture        Kind = "fixture"
	Documentation  Kind = "documentation"
	Metadata       Kind = "metadata"
)

// Kinds that only read and report.
const (
	Review     Kind = "review"
	Research   Kind = "research"
	Diagnostic Kind = "diagnostic"
	TestPlan   Kind = "test_plan"
)

// Kinds that are never delegated.
const (
	Architecture      Kind = "architecture"
	Security          Kind = "security"
	Integration       Kind = "integration"
	FinalVerification Kind = "final_verification"
	CommitPush        Kind = "commit_push"
	Production        Kind = "production"
	SecretSigning     Kind = "secret_signing"
)

var (
	writeKinds     = []Kind{Implementation, Test, Fixture, Documentation, Metadata}
	readKinds      = []Kind{Review, Research, Diagnostic, TestPlan}
	protectedKinds = []Kind{Architecture, Security, Integration, FinalVerification, CommitPush, Production, SecretSigning}
)

// Kinds lists every kind: write, then read, then protected.
func Kinds() []Kind { return slices.Concat(writeKinds, readKinds, protectedKinds) }

// Writes reports whether k is ordinary work that changes files.
// It is false for protected kinds.
func (k Kind) Writes() bool { return slices.Contains(writeKinds, k) }

// Protected reports whether k must stay with the coordinator.
func (k Kind) Protected() bool { return slices.Contains(protectedKinds, k) }
