// Package match decides, from content alone, which lines of a commit a receipt
// accounts for. Notes and trailers only say where to expect one. Where a match is
// doubtful there is none.
package match

import (
	"cmp"
	"maps"
	"slices"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
)

// Claim is what one receipt accounts for in a commit.
type Claim struct {
	*receipt.Record
	Parts []Part

	expected bool // something other than content pointed to it
}

// Part is a file of a receipt, found in a commit.
type Part struct {
	File   *receipt.File
	Change history.Change
	// Lines maps written lines, by their number in the receipt, to lines of the new file.
	Lines map[int]int
	// Brought lists those keys of Lines that the commit's parent did not have.
	Brought []int

	had      map[int]int
	sighting Sighting
}

// Brought counts the receipt's lines that the commit added.
func (c Claim) Brought() (n int) {
	for _, p := range c.Parts {
		n += len(p.Brought)
	}
	return n
}

// Intact reports whether the commit added all that was accepted.
func (c Claim) Intact() bool {
	found := map[*receipt.File]bool{}
	for _, p := range c.Parts {
		found[p.File] = true
	}
	return len(found) == len(c.Receipt.Files) && c.Brought() == c.Receipt.Size()
}

// Claims returns what the expected receipts, and any others, account for. Those
// others must be there beyond chance; of an expected one any line will do.
// No line is claimed twice.
func (s *Subject) Claims(expected, others []*receipt.Record) ([]Claim, error) {
	var claims []Claim
	seen := map[receipt.ID]bool{}
	for i, r := range slices.Concat(expected, others) {
		if seen[r.ID] {
			continue
		}
		seen[r.ID] = true
		c := Claim{Record: r, expected: i < len(expected)}
		for n := range r.Receipt.Files {
			c.Parts = append(c.Parts, s.parts(&r.Receipt.Files[n])...)
		}
		if c.expected || slices.ContainsFunc(c.Parts, func(p Part) bool { return p.sighting.convincing() }) {
			claims = append(claims, c)
		}
	}
	return divide(claims), s.Err()
}

// rank orders claims to the same line. A worker's receipt knows its lines exactly;
// the others describe a work tree, which may hold a worker's too. Of two that are
// otherwise alike, one that names the file beats one that supposes it was renamed.
func (c Claim) rank() (n int) {
	if !c.expected {
		n += 4
	}
	if c.Receipt.Author != receipt.Worker {
		n += 2
	}
	if !slices.ContainsFunc(c.Parts, func(p Part) bool { return p.Change.Path == p.File.Path }) {
		n++
	}
	return n
}

// divide gives each line to one claim, and drops claims that are left with
// nothing. A later author wrote over an earlier one, so the later has the first pick.
func divide(claims []Claim) []Claim {
	slices.SortStableFunc(claims, func(a, b Claim) int {
		return cmp.Or(a.rank()-b.rank(), b.Receipt.Time.Compare(a.Receipt.Time), cmp.Compare(a.ID, b.ID))
	})
	type place struct {
		path string
		line int
	}
	taken := map[place]bool{}
	for i := range claims {
		var kept []Part
		for _, p := range claims[i].Parts {
			contested := len(p.Lines) > 0
			maps.DeleteFunc(p.Lines, func(_, line int) bool { return taken[place{p.Change.Path, line}] })
			for n, line := range p.Lines {
				taken[place{p.Change.Path, line}] = true
				if _, old := p.had[n]; !old {
					p.Brought = append(p.Brought, n)
				}
			}
			if len(p.Brought) > 0 || !contested {
				kept = append(kept, p)
			}
		}
		claims[i].Parts = kept
	}
	claims = slices.DeleteFunc(claims, func(c Claim) bool { return len(c.Parts) == 0 })
	slices.SortStableFunc(claims, func(a, b Claim) int { return a.Receipt.Time.Compare(b.Receipt.Time) })
	return claims
}
