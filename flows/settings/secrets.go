package settings

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"git-dst/flows/scope"
	"git-dst/gitstate/view"
)

// Names that suggest a secret, in lower case.
var (
	secretNames = []string{
		".env", ".envrc", "auth.json", "api-key", ".npmrc", ".pypirc", ".netrc", "_netrc", ".git-credentials", ".pgpass",
		".htpasswd", "credentials.json", "credentials.toml", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
	}
	secretExtensions  = []string{".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".tfstate"}
	secretDirectories = []string{".ssh", ".aws", ".azure", ".kube", ".gnupg"}
	sampleExtensions  = []string{".example", ".sample", ".template", ".dist"}
)

// Withheld says why workers may not see a tracked file, or returns "".
func (s *Settings) Withheld(file string) string {
	if scope.Scope(s.Expose).Covers(file) {
		return ""
	}
	if scope.Scope(s.Withhold).Covers(file) {
		return "the setting 'withhold' covers it"
	}
	dir, name := path.Split(strings.ToLower(file))
	switch ext := path.Ext(name); {
	case slices.Contains(secretNames, name), strings.HasPrefix(name, ".env.") && !slices.Contains(sampleExtensions, ext):
		return "its name suggests a secret"
	case slices.Contains(secretExtensions, ext):
		return ext + " files often hold secrets"
	}
	for part := range strings.SplitSeq(dir, "/") {
		if slices.Contains(secretDirectories, part) {
			return part + " directories hold secrets"
		}
	}
	return ""
}

// Policy returns what views withhold. Files that the user included by name, or
// that a worker wrote, are no secret from a worker: pass them as known.
func (s *Settings) Policy(known []string) view.Policy {
	known = slices.DeleteFunc(slices.Clone(known), func(file string) bool { return s.Withheld(file) == "" })
	slices.Sort(known)
	known = slices.Compact(known)
	return view.Policy{
		Key:  fmt.Sprintf("%q", [][]string{secretNames, secretExtensions, secretDirectories, s.Withhold, s.Expose, known}),
		Hide: func(file string) bool { return s.Withheld(file) != "" && !slices.Contains(known, file) },
	}
}
