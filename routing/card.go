package routing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// Setup is the worker that would do, or did, a deliverable.
type Setup struct {
	Runtime string `json:"runtime"`
	Model   string `json:"model"`
	Effort  string `json:"effort"`
}

// Card describes a deliverable before it is done.
type Card struct {
	Kind Kind `json:"kind"`
	Features
	Setup
}

// Family is a sort of work on one setup. Evidence never crosses families.
type Family struct {
	Kind      Kind   `json:"kind"`
	Domain    string `json:"domain"`
	Operation string `json:"operation"`
	Setup
}

// Family returns the family that c belongs to.
func (c Card) Family() Family {
	return Family{c.Kind, cmp.Or(c.Domain, Unknown), cmp.Or(c.Operation, Unknown), c.Setup}
}

// Key names the family in 32 hex digits, fit for a file name.
func (f Family) Key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{string(f.Kind), f.Domain, f.Operation, f.Runtime, f.Model, f.Effort}))
	return hex.EncodeToString(sum[:16])
}

// String names the family for people.
func (f Family) String() string {
	return fmt.Sprintf("%s on %s (%s)", f.Work(), f.Model, strings.TrimSuffix(f.Runtime+", "+f.Effort, ", "))
}

// Work names the sort of work, whatever the setup.
func (f Family) Work() string { return fmt.Sprintf("%s/%s/%s", f.Kind, f.Domain, f.Operation) }

// shape holds the traits that vary within a family, separated by spaces.
type shape string

func (c Card) shape() shape {
	traits := []string{c.Localization, c.Coupling, c.Verification, c.Clarity, c.Risk, c.ScopeSize}
	for i, trait := range traits {
		traits[i] = cmp.Or(trait, Unknown)
	}
	return shape(strings.Join(traits, " "))
}

func (s shape) size() string { return string(s[strings.LastIndexByte(string(s), ' ')+1:]) }

// similarity is the share of traits on which two shapes agree. Unknown agrees
// with unknown, so that work run without a card still informs more such work.
func (s shape) similarity(other shape) float64 {
	var same, all float64
	rest := string(other)
	for ours := range strings.SplitSeq(string(s), " ") {
		var theirs string
		theirs, rest, _ = strings.Cut(rest, " ")
		if all++; ours == theirs {
			same++
		}
	}
	return same / all
}
