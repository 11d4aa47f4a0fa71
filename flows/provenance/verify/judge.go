package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/provenance"
	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/scope"
	"git-dst/gitstate/history"
)

// judge applies the rules to one commit.
type judge struct {
	Commit
	book    *provenance.Book
	policy  *Policy
	traced  provenance.Traced
	subject *match.Subject
}

func (j *judge) find(rule Rule, path, format string, args ...any) {
	if f := (Finding{rule, path, fmt.Sprintf(format, args...)}); !slices.Contains(j.Findings, f) {
		j.Findings = append(j.Findings, f)
	}
}

// pointers checks that the note and the trailers of c, the commit or a part of it, are whole.
func (j *judge) pointers(c history.Commit) {
	note := j.book.Note(c.ID)
	for _, e := range note {
		switch {
		case errors.Is(e.Err, receipt.ErrVersion):
			j.find(UnknownFormat, "", "the note on %.10s has an %v; upgrade git dst", c.ID, e.Err)
		case e.Err != nil:
			j.find(Altered, "", "a line of the note on %.10s cannot be trusted: %v", c.ID, e.Err)
		case e.Receipt != nil && e.Signed():
			if _, err := e.Key(); err != nil {
				j.find(BadSignature, "", "the signature of %s is bad: %v", e.Receipt.Task, err)
			}
		}
	}
	for _, t := range receipt.Trailers(c.Message) {
		switch {
		case j.book.Find(t, c.ID) != nil:
		case j.book.Find(receipt.Trailer{Task: t.Task}, c.ID) != nil:
			j.find(Altered, "", "the receipt of %s is not the one that the trailer of %.10s names", t.Task, c.ID)
		default:
			j.find(MissingReceipt, "", "a trailer of %.10s names %s, which has no receipt here", c.ID, t.Task)
		}
	}
}

// receipts judges the receipts that account for some of the commit, and those that it points to in vain.
func (j *judge) receipts() {
	claims := j.traced.Claims
	for _, r := range j.book.Pointed(j.ID, j.traced.Message) {
		if !slices.ContainsFunc(claims, func(c match.Claim) bool { return c.ID == r.ID }) {
			claims = append(claims, match.Claim{Record: r})
		}
	}
	for _, c := range claims {
		found := Receipt{Credit: provenance.CreditOf(c.Record), State: Modified, Lines: c.Brought(), Written: c.Receipt.Size()}
		if c.Intact() {
			found.State = Intact
		}
		paths := j.paths(c)
		noted := slices.ContainsFunc(j.book.Note(j.ID), func(e provenance.Entry) bool { return e.Err == nil && e.ID == c.ID })
		if err := j.subject.Check(c.Receipt); err != nil {
			j.find(Forged, "", "the receipt of %s is at odds with the commit: %v", c.Receipt.Task, err)
		} else if noted && len(paths) == 0 && !j.traced.IsMerge() {
			j.find(Forged, "", "the receipt of %s describes nothing that the commit changed", c.Receipt.Task)
		}
		found.Signer = j.signer(c.Record)
		if len(paths) > 0 { // work that is not here breaks no rule
			j.checks(c.Receipt)
			j.forbidden(c.Receipt, paths)
		}
		j.Receipts = append(j.Receipts, found)
	}
}

// paths returns the commit's paths that a receipt's author had a hand in.
func (j *judge) paths(c match.Claim) (paths []string) {
	for _, p := range c.Parts {
		paths = append(paths, p.Change.Path, p.Change.OldPath())
	}
	if c.Intact() || !slices.Contains(j.traced.Expected, c.Record) {
		return paths
	}
	for _, path := range c.Receipt.Paths() {
		if change, ok := j.subject.Touches(path); ok {
			paths = append(paths, change.Path, change.OldPath())
		}
	}
	return paths
}

func (j *judge) checks(r *receipt.Receipt) {
	switch outcome := r.Checks.Outcome; {
	case outcome == receipt.Failed && !j.policy.AllowFailedChecks:
		j.find(FailedChecks, "", "%s was accepted though its checks failed", r.Task)
	case outcome == receipt.Unchecked && j.policy.RequireChecks && r.Author == receipt.Worker:
		j.find(Unchecked, "", "%s was accepted without checks", r.Task)
	}
	// Failed checks have their own rule, and so have paths: naming a file is no override of a check.
	overrides := slices.DeleteFunc(slices.Clone(r.Overrides), func(o string) bool {
		return o == receipt.OverrideChecks && (j.policy.AllowFailedChecks || r.Checks.Outcome == receipt.Failed) || strings.HasPrefix(o, receipt.OverrideFile)
	})
	if len(overrides) > 0 && !j.policy.AllowOverrides {
		j.find(Overridden, "", "%s was accepted with an override: %s", r.Task, strings.Join(overrides, ", "))
	}
}

func (j *judge) forbidden(r *receipt.Receipt, paths []string) {
	for _, path := range paths {
		if r.Author == receipt.Worker && scope.Scope(j.policy.Forbid).Covers(path) {
			j.find(ForbiddenPath, path, "the worker of %s changed %s, which policy forbids", r.Task, path)
		}
	}
}

// signer returns who signed a receipt: an allowed principal, or a key if the policy knows no signers.
func (j *judge) signer(r *receipt.Record) string {
	if !r.Signed() {
		if j.policy.RequireSignature {
			j.find(Unsigned, "", "the receipt of %s is not signed, as policy requires", r.Receipt.Task)
		}
		return ""
	}
	key, err := r.Key()
	if err != nil {
		j.find(BadSignature, "", "the signature of %s is bad: %v", r.Receipt.Task, err)
		return ""
	} else if j.policy.signers == nil {
		return key.String()
	}
	for _, other := range j.book.Copies(r.ID) {
		if key, err := other.Key(); err == nil {
			if principals := j.policy.signers.Principals(key, r.Receipt.Time); len(principals) > 0 {
				return principals[0]
			}
		}
	}
	j.find(UnknownSigner, "", "%s was signed by %s, which is not an allowed signer's", r.Receipt.Task, key)
	return key.String()
}
