package settings

import (
	"reflect"
	"slices"

	"github.com/BurntSushi/toml"
)

const verifyTable = "verify"

// Verify is the [verify] table of the team's file.
type Verify struct {
	AllowFailedChecks bool     `toml:"allow_failed_checks" json:"allow_failed_checks"`
	AllowOverrides    bool     `toml:"allow_overrides"     json:"allow_overrides"`
	RequireChecks     bool     `toml:"require_checks"      json:"require_checks"`
	RequireSignature  bool     `toml:"require_signature"   json:"require_signature"`
	Forbid            []string `toml:"forbid"              json:"forbid,omitempty"`          // what no worker may write
	AllowedSigners    string   `toml:"allowed_signers"     json:"allowed_signers,omitempty"` // a file
	Maintainers       []string `toml:"maintainers"         json:"maintainers,omitempty"`     // the signers who may waive
}

// ReadVerify returns the [verify] table in the content of a team's file, and whether it has one. The
// other keys must be known, since a misspelt or misplaced rule must not pass as no rule.
func ReadVerify(data []byte, file string) (v Verify, found bool, err error) {
	text, err := Text(data)
	if err == nil {
		err = walk(text, func(d *document, name string, p toml.Primitive) error {
			if name != verifyTable {
				return d.refuse(p, checkTeamKey(name))
			}
			found = true
			return v.decode(d, p)
		})
	}
	return v, found, explain(err, file, text)
}

func (v *Verify) decode(d *document, p toml.Primitive) error {
	unused := Settings{origins: map[string]string{}}
	return unused.overlay(d, reflect.ValueOf(v).Elem(), verifyTable, p, "")
}

func isVerifyRule(name string) bool {
	names, _ := tomlFields(reflect.ValueOf(Verify{}))
	return slices.Contains(names, name)
}
