package settings

import (
	"testing"

	"git-dst/flows/settings/tomledit"
)

func TestSpellingIsForgivenExceptInNames(t *testing.T) {
	for spellings, same := range map[[2]string]bool{
		{"Max-Cost", "max_cost"}:                         true,
		{"roles.A-b.Max-Depth", "roles.a-b.max_depth"}:   true,
		{"roles.a-b", "roles.a_b"}:                       false,
		{"teams.t.a-b", "teams.t.a_b"}:                   false,
		{"providers.p.models.A", "providers.p.models.a"}: false,
	} {
		if got := editor.HasPrefix(tomledit.ParseKey(spellings[0]), tomledit.ParseKey(spellings[1])); got != same {
			t.Errorf("%q are one key: %v", spellings, got)
		}
	}
}

func TestEveryMarkOfTheEncodingIsTakenOff(t *testing.T) {
	if text, err := Text([]byte("\ufeff\ufeff[roles.a]\n")); err != nil || text != "[roles.a]\n" {
		t.Errorf("got %q, %v", text, err)
	}
}
