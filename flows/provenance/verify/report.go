package verify

import (
	"cmp"
	"fmt"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Report is the outcome of verifying a range.
type Report struct {
	OK      bool          `json:"ok"`
	Range   history.Range `json:"range"`
	Policy  *Policy       `json:"policy"`
	Total   int           `json:"commits_total"`
	Commits []Commit      `json:"commits"` // those with a receipt or a finding, newest first

	Unreached string `json:"unreached_remote,omitempty"` // it could not say whether it has more receipts
}

// Commit is what was found in one commit.
type Commit struct {
	ID       object.ID       `json:"commit"`
	Subject  string          `json:"subject"`
	Receipts []Receipt       `json:"receipts,omitempty"`
	Findings []Finding       `json:"findings,omitempty"`
	Waiver   *receipt.Waiver `json:"waiver,omitempty"`
}

// Failed reports whether c fails the range.
func (c Commit) Failed() bool { return len(c.Findings) > 0 && c.Waiver == nil }

// Receipt is a receipt as it was found in a commit.
type Receipt struct {
	*provenance.Credit
	State   State  `json:"state"`
	Lines   int    `json:"lines"`         // that the commit added
	Written int    `json:"lines_written"` // in the receipt
	Signer  string `json:"signer,omitempty"`
}

func (r Receipt) String() string {
	checks := "checks " + r.Checks
	if r.Checks == receipt.Unchecked {
		checks = r.Checks
	}
	content := fmt.Sprintf("%s, %d of %d lines", r.State, r.Lines, r.Written)
	if r.State == Modified {
		content += " (edited, or a partial commit)"
	}
	text := fmt.Sprintf("%s  %s  %s  %s  accepted by %s",
		r.Task, cmp.Or(r.Model, string(r.Author)), content, checks, cmp.Or(r.By, "someone unnamed"))
	if r.Via != "" {
		text += " through a " + r.Via
	}
	if r.Signer != "" {
		text += "  signed by " + r.Signer
	}
	return text
}

// State is how much of a receipt's content a commit has.
type State string

// The states. Neither is a fault.
const (
	Intact   State = "intact"
	Modified State = "modified" // edited after it was accepted, or committed in parts
)

// Finding is a reason for a commit to fail.
type Finding struct {
	Rule    Rule   `json:"rule"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

// Rule names a kind of finding.
type Rule string

// The rules.
const (
	MissingReceipt Rule = "missing-receipt"
	Altered        Rule = "altered-receipt"
	Forged         Rule = "forged-receipt"
	UnknownFormat  Rule = "unknown-format"
	FailedChecks   Rule = "failed-checks"
	Unchecked      Rule = "unchecked"
	Overridden     Rule = "overridden"
	ForbiddenPath  Rule = "forbidden-path"
	BadSignature   Rule = "bad-signature"
	UnknownSigner  Rule = "unknown-signer"
	Unsigned       Rule = "unsigned"
	InvalidWaiver  Rule = "invalid-waiver"
)

// remedy says how findings of this kind are mended. It is empty if only a waiver helps.
func (r Rule) remedy() []next.Action {
	switch r {
	case MissingReceipt:
		return []next.Action{
			next.Fetch.On().Introduced("for a missing receipt,"),
			next.Verify.On().With(next.Repair).Introduced("whoever accepted it may have to"), next.Push.On().Then(),
		}
	case UnknownFormat:
		return []next.Action{next.Do("a receipt in an unknown format may need a newer git dst").Also()}
	case FailedChecks:
		return []next.Action{next.Do("redo work that failed its checks, and accept a result that passes").Also()}
	case Unchecked:
		return []next.Action{next.Do("redo unchecked work with a --check").Also()}
	case ForbiddenPath:
		return []next.Action{next.Do("take workers' changes to forbidden paths out of the commits").Also()}
	case UnknownSigner:
		return []next.Action{next.Do("a maintainer can add an unknown signer's key to the allowed signers").Also()}
	case Unsigned:
		return []next.Action{next.Do("receipts are signed when gpg.format is ssh and user.signingKey is set").Also()}
	}
	return nil
}

// count returns how many commits failed, and how many would have but for a waiver.
func (r *Report) count() (failed, waived int) {
	for _, c := range r.Commits {
		if c.Failed() {
			failed++
		} else if c.Waiver != nil {
			waived++
		}
	}
	return failed, waived
}

// String sums r up.
func (r *Report) String() string {
	failed, waived := r.count()
	text := fmt.Sprintf("Commits: %d checked, %d with receipts or findings, %d failed, %d waived. Policy: %s.", r.Total, len(r.Commits), failed, waived, r.Policy.Source)
	if r.Unreached != "" {
		text += fmt.Sprintf(" Only this clone's receipts were used: %s did not answer.", r.Unreached)
	}
	return text
}

// Err returns the error that r amounts to, if it does.
func (r *Report) Err() error {
	if r.OK {
		return nil
	}
	failed, _ := r.count()
	var actions []next.Action
	advised := map[Rule]bool{}
	for _, c := range r.Commits {
		for _, f := range c.Findings {
			if c.Failed() && !advised[f.Rule] {
				advised[f.Rule], actions = true, append(actions, f.Rule.remedy()...)
			}
		}
	}
	waive := next.Verify.On().Set(next.Waive, "COMMIT").Set(next.Reason, "TEXT").Introduced("a maintainer can")
	return fault.Unverified.Errorf("%d of %d commits failed verification", failed, r.Total).Next(append(actions, waive)...)
}
