package plan

import (
	"math/big"
	"slices"
	"strings"

	"git-dst/flows/fault"
)

func (p *Plan) checkGraph(problems *Problems) {
	index, ids := map[string]int{}, make([]string, len(p.Deliverables))
	for i, d := range p.Deliverables {
		if _, taken := index[d.ID]; taken {
			problems.add(d.ID+".id", "is used twice")
		}
		index[d.ID], ids[i] = i, d.ID
	}
	for _, d := range p.Deliverables {
		for _, id := range slices.Concat(d.Needs, d.IntegrationOf) {
			if _, known := index[id]; !known {
				field := map[bool]string{true: ".needs", false: ".integration_of"}[slices.Contains(d.Needs, id)]
				problems.add(d.ID+field, "%q is unknown; the plan has %s", id, fault.Some(ids))
			}
		}
	}
	p.checkOverlaps(p.ancestors(index, problems), problems)
}

// checkOverlaps refuses deliverables that may write one file, unless one comes before the other.
func (p *Plan) checkOverlaps(before []*big.Int, problems *Problems) {
	entries := 0
	for _, d := range p.Deliverables {
		entries += len(d.Scope)
	}
	if entries > maxScopeEntries {
		problems.add("deliverables", "their scopes have %d entries, and the limit is %d; name directories or globs", entries, maxScopeEntries)
		return
	}
	for i, a := range p.Deliverables {
		for j, b := range p.Deliverables[:i] {
			if before[i].Bit(j) == 1 || before[j].Bit(i) == 1 {
				continue
			}
			if entry, ok := a.Writable().Overlap(b.Writable()); ok {
				problems.add(a.ID+".scope", "%q overlaps the scope of %s; narrow one, or order them with needs", entry, b.ID)
				break
			}
		}
	}
}

// ancestors returns, for each deliverable, the set of all that it needs, however indirectly.
func (p *Plan) ancestors(index map[string]int, problems *Problems) []*big.Int {
	sets := make([]*big.Int, len(p.Deliverables))
	var trail []string
	var visit func(i int) *big.Int
	visit = func(i int) *big.Int {
		d := p.Deliverables[i]
		if sets[i] != nil {
			if start := slices.Index(trail, d.ID); start >= 0 {
				problems.add(d.ID+".needs", "is cyclic: %s needs %s", strings.Join(trail[start:], " needs "), d.ID)
			}
			return sets[i]
		}
		sets[i], trail = new(big.Int), append(trail, d.ID)
		for _, id := range d.Needs {
			if j, known := index[id]; known {
				sets[i].Or(sets[i], visit(j)).SetBit(sets[i], j, 1)
			}
		}
		trail = trail[:len(trail)-1]
		return sets[i]
	}
	for i := range p.Deliverables {
		visit(i)
	}
	return sets
}
