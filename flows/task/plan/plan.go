// Package plan reads and validates plans: sets of deliverables and the order among them.
package plan

import (
	"encoding/json"
	"slices"
	"strings"

	"git-dst/flows/scope"
	"git-dst/isolate/provider"
	"git-dst/isolate/toolchain"
	"git-dst/routing"
)

// The most that a plan may hold.
const (
	MaxBytes        = 4 << 20
	MaxDeliverables = 1000
	maxScopeEntries = 5000 // in all, since each is compared with every other
)

// Main names the deliverable of a plan that has only one, unless the plan names it.
const Main = "main"

// Classification is a coordinator's claim about a task's size.
type Classification string

// The classifications.
const (
	Substantial Classification = "substantial"
	Small       Classification = "small"
)

// Plan is a request, divided into deliverables.
type Plan struct {
	Title          string         `json:"title,omitempty"`
	Classification Classification `json:"classification,omitempty"`
	SmallEvidence  string         `json:"small_evidence,omitempty"`
	Approval       bool           `json:"approval,omitempty"` // nothing runs until the user approves
	Deliverables   []Deliverable  `json:"deliverables"`
}

// DefaultChecks gives checks to the work that writes and names none.
func (p *Plan) DefaultChecks(checks []string) {
	for i, d := range p.Deliverables {
		if len(d.Checks) == 0 && d.Kind.Writes() {
			p.Deliverables[i].Checks = checks
		}
	}
}

// Deliverable is one entry of a plan: something to do, and how to tell that it is done.
type Deliverable struct {
	ID           string                 `json:"id"`
	Brief        string                 `json:"brief,omitempty"`
	Kind         routing.Kind           `json:"kind"`
	Executor     routing.Executor       `json:"executor"`
	Scope        List                   `json:"scope,omitempty"`
	Acceptance   List                   `json:"acceptance,omitempty"`
	Checks       List                   `json:"checks,omitempty"`
	Needs        List                   `json:"needs,omitempty"`
	Include      List                   `json:"include,omitempty"`
	Dependencies []toolchain.Dependency `json:"dependencies,omitempty"`
	Effort       provider.Effort        `json:"effort,omitempty"`
	Role         string                 `json:"role,omitempty"`
	Model        string                 `json:"model,omitempty"`   // in place of the role's, on the role's provider
	Repairs      int                    `json:"repairs,omitempty"` // how often findings or failed checks may send it back

	Features          routing.Features         `json:"features,omitzero"`
	Retention         *routing.Retention       `json:"retention,omitempty"`
	Sensitive         bool                     `json:"sensitive,omitempty"`
	DecisionArtifacts List                     `json:"decision_artifacts,omitempty"`
	IntegrationOf     List                     `json:"integration_of,omitempty"`
	WriteScope        List                     `json:"write_scope,omitempty"`
	DelegationReason  string                   `json:"delegation_reason,omitempty"`
	NativeException   *routing.NativeException `json:"native_exception,omitempty"`
}

// List is a list of strings that may be written as a lone string.
type List []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *List) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*l = List{""}
		return json.Unmarshal(data, &(*l)[0])
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// Writable is where d may change files: nowhere, unless its kind writes.
func (d Deliverable) Writable() scope.Scope {
	if !d.Kind.Writes() {
		return nil
	}
	return scope.Scope(d.Scope)
}

// Title is the first line of d's brief, or its ID.
func (d Deliverable) Title() string {
	for line := range strings.Lines(d.Brief) {
		if line = strings.TrimSpace(line); line != "" {
			return line
		}
	}
	return d.ID
}

// Differences names the fields in which d differs from other.
func (d Deliverable) Differences(other Deliverable) []string {
	fields := func(d Deliverable) (m map[string]json.RawMessage) {
		data, _ := json.Marshal(d) // strings and lists of them always encode
		_ = json.Unmarshal(data, &m)
		return m
	}
	a, b := fields(d), fields(other)
	return slices.DeleteFunc(fieldNames[Deliverable](), func(name string) bool { return string(a[name]) == string(b[name]) })
}
