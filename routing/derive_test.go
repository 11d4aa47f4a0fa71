package routing

import (
	"fmt"
	"strings"
	"testing"
)

func TestDerive(t *testing.T) {
	many := func(n int) (files []string) {
		for i := range n {
			files = append(files, fmt.Sprintf("src/%d.py", i))
		}
		return files
	}
	list := strings.Fields
	for _, tt := range []struct {
		facts  Facts
		stated Features
		want   string // domain, operation, localization, verification, scope size
	}{
		{Facts{Implementation, list("a.go"), list("a.go"), list("true"), nil, false}, Features{}, "go unknown known tests small"},
		{Facts{Test, list("./new_test.RS"), nil, nil, nil, false}, Features{}, "rust test known none small"},
		{Facts{Test, list("v1.2"), list("v1.2/a.ts v1.2/a.md v1.2/b.md"), nil, nil, false}, Features{}, "typescript test partial none small"},
		{Facts{Documentation, list("docs/*.md"), list("docs/a.md"), nil, list("clear"), false}, Features{}, "documentation document partial manual small"},
		{Facts{Metadata, list("go.mod Makefile"), list("go.mod Makefile"), nil, nil, false}, Features{}, "other unknown known none small"},
		{Facts{Review, list("a.go b.py"), list("a.go b.py"), nil, nil, false}, Features{}, "unknown review known none small"},
		{Facts{Fixture, list("new/"), nil, nil, nil, false}, Features{}, "unknown test partial none small"},
		{Facts{Diagnostic, list("src"), many(6), nil, nil, false}, Features{}, "python diagnose partial none medium"},
		{Facts{Research, list("."), many(41), nil, nil, false}, Features{}, "python review unknown none large"},
		{Facts{Test, list("src lib"), many(2), nil, nil, true}, Features{}, "python test partial none unknown"},
		{Facts{Kind: Research}, Features{}, "unknown review unknown none unknown"},
		{Facts{Test, list("src"), many(41), nil, nil, false}, Features{Domain: Unknown, ScopeSize: "small"}, "unknown test partial none small"},
	} {
		c := Derive(tt.facts, tt.stated, Setup{})
		got := strings.Join([]string{c.Domain, c.Operation, c.Localization, c.Verification, c.ScopeSize}, " ")
		if got != tt.want || c.Risk != Unknown || c.Clarity != Unknown || c.Coupling != Unknown || c.Problems() != nil {
			t.Errorf("%s in %v: %+v, want %s", tt.facts.Kind, tt.facts.Scope, c.Features, tt.want)
		}
	}
}

func TestFamilyKey(t *testing.T) {
	base, riskier, harder := eligibleCard(), eligibleCard(), eligibleCard()
	riskier.Risk, harder.Effort = "medium", "max"
	// The key names stored files, so it must never change.
	const want = "091b16328dc07113514360f8340dbb7c"
	if got := base.Family().Key(); got != want || riskier.Family().Key() != want || harder.Family().Key() == want {
		t.Errorf("key is %s, want %s for any risk and for this effort alone", got, want)
	}
}
