package settings

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/settings/tomledit"
	"git-dst/routing"
)

// canonical forgives letter case, stray spaces and a flag's hyphens in the name of a setting.
func canonical(name string) string { return strings.ReplaceAll(routing.Keyword(name), "-", "_") }

// isNamed reports whether a top-level table holds things that the user names.
func isNamed(table string) bool { return table == "providers" || table == "roles" || table == "teams" }

// canonicalKey is key as it is understood. The names that users give keep their
// hyphens, and a model's name is exact.
func canonicalKey(key toml.Key) toml.Key {
	key = slices.Clone(key)
	for i, part := range key {
		switch {
		case i == 1 && isNamed(key[0]), i == 2 && key[0] == "teams":
			key[i] = routing.Keyword(part)
		case i != 3 || key[0] != "providers" || key[2] != "models":
			key[i] = canonical(part)
		}
	}
	return key
}

// editor edits settings, in which it finds a key however it is spelt.
var editor = tomledit.Editor{Canonical: canonicalKey}
