package settings

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-dst/flows/scope"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/sensitive"
)

// Rule is one item of the setting 'withhold'.
type Rule struct {
	Text   string `json:"rule"`
	Origin string `json:"origin"`

	scope.Rule `json:"-"`
}

// Global reports whether r is for all projects, in most of which it rightly matches nothing.
func (r Rule) Global() bool { return r.Origin == GlobalFile() }

// HasRule reports whether any file has that rule.
func (s *Settings) HasRule(text string) bool {
	return slices.ContainsFunc(s.Rules, func(r Rule) bool { return r.Text == text })
}

// ProjectRules returns the rules that are for this project alone, and so should match something in it.
func (s *Settings) ProjectRules() []Rule {
	return slices.DeleteFunc(slices.Clone(s.Rules), Rule.Global)
}

// addRules takes in the rules of the file that has just been read, so that the next one cannot replace them.
func (s *Settings) addRules(texts []string, origin string, workTrees []string) {
	for _, text := range texts {
		if !s.HasRule(text) {
			s.Rules = append(s.Rules, Rule{text, origin, scope.NewRule(text, workTrees...)})
		}
	}
	var origins []string
	s.Withhold = nil
	for _, r := range s.Rules {
		s.Withhold, origins = append(s.Withhold, r.Text), append(origins, r.Origin)
	}
	s.origins["withhold"] = strings.Join(slices.Compact(origins), ", ")
}

// Withheld says why workers may not see a file of the project, or returns "".
func (s *Settings) Withheld(file string) string {
	for _, r := range s.Rules {
		if r.Covers(file) && !s.excepts(r, file) {
			return fmt.Sprintf("the withhold rule %q covers it", r.Text)
		}
	}
	if scope.Scope(s.Expose).Covers(file) {
		return ""
	}
	return sensitive.Reason(file)
}

// excepts reports whether file is exposed as an exception to r. A wider path is
// none: to expose testdata/ says nothing of a rule for testdata/customers/.
func (s *Settings) excepts(r Rule, file string) bool {
	return slices.ContainsFunc(s.Expose, func(entry string) bool { return scope.Scope{entry}.Covers(file) && r.Covers(entry) })
}

// NewlyWithholds reports whether a rule that is not among earlier ones withholds file.
func (s *Settings) NewlyWithholds(file string, earlier []string) bool {
	return slices.ContainsFunc(s.Rules, func(r Rule) bool {
		return !slices.Contains(earlier, r.Text) && r.Covers(file) && !s.excepts(r, file)
	})
}

// WithholdsMoreThan reports whether s has a rule that is not among earlier ones. What
// was made from the project's files under those may then hold what is now withheld.
func (s *Settings) WithholdsMoreThan(earlier []string) bool {
	return slices.ContainsFunc(s.Withhold, func(text string) bool { return !slices.Contains(earlier, text) })
}

// Secret returns the entries of known that would otherwise be withheld.
func (s *Settings) Secret(known view.Known) view.Known {
	known = maps.Clone(known)
	maps.DeleteFunc(known, func(file string, _ object.ID) bool { return s.Withheld(file) == "" })
	return known
}

// Policy returns what views withhold. What a worker wrote, or the user included
// by name, is known, and is shown as long as the file has that very content.
func (s *Settings) Policy(known view.Known) view.Policy {
	known = s.Secret(known)
	paths := make([]scope.Scope, len(s.Rules))
	for i, r := range s.Rules {
		paths[i] = r.Paths()
	}
	return view.Policy{
		Key: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%s %q %q %q %q", sensitive.Version(), s.Withhold, paths, s.Expose, known))),
		Hide: func(file string, blob object.ID) bool {
			return s.Withheld(file) != "" && (blob == "" || known[file] != blob)
		},
	}
}
