package match

import (
	"maps"
	"slices"

	"git-dst/flows/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Touches returns the commit's change to f's path, if it has one.
func (s *Subject) Touches(f *receipt.File) (history.Change, bool) {
	i := slices.IndexFunc(s.Changes, func(c history.Change) bool { return c.Path == f.Path })
	if i < 0 {
		i = slices.IndexFunc(s.Changes, func(c history.Change) bool { return c.From == f.Path })
	}
	if i < 0 {
		return history.Change{}, false
	}
	return s.Changes[i], true
}

// parts finds f in the commit: at its own path, and what is missing there, wherever it was moved.
func (s *Subject) parts(f *receipt.File) (parts []Part) {
	own, touched := s.Touches(f)
	written := f.Written()
	if written == 0 {
		return s.lineless(f, own, touched)
	}
	settled := map[int]int{} // lines that are, or were, at f's own path
	if touched {
		p := s.compare(f, own)
		if s.adds(p) {
			parts = append(parts, p)
		}
		maps.Copy(settled, p.had)
		maps.Copy(settled, p.Lines)
	}
	if len(settled) == written || !touched && s.Has(f.Path) {
		return parts
	}
	for _, c := range s.resembling(f, settled) {
		if c == own {
			continue
		}
		// A few lines in common, such as imports, are not a move.
		p := s.compare(f.Without(settled), c)
		if (p.sighting.block() && (touched || p.sighting.most()) || c.New == f.After && !touched) && s.adds(p) {
			if p.File = f; own.New != "" {
				p.sighting = Sighting{} // what is left of a file does not vouch for its receipt
			}
			parts = append(parts, p)
			maps.Copy(settled, p.Lines)
		}
	}
	return parts
}

// resembling returns the changes whose new file is f's, or has a distinct line of f's that is not settled.
func (s *Subject) resembling(f *receipt.File, settled map[int]int) (found []history.Change) {
	if s.holders == nil {
		s.holders = map[receipt.Print][]int{}
		for i, c := range s.Changes {
			for _, p := range s.Text(c.New).Prints {
				s.holders[p] = append(s.holders[p], i)
			}
		}
	}
	resembles := map[int]bool{}
	for _, h := range f.Hunks {
		for i, p := range h.Prints {
			if _, done := settled[h.At+i]; !done && h.Written(i) && h.Distinct(i) && len(s.holders[p]) <= common {
				for _, change := range s.holders[p] {
					resembles[change] = true
				}
			}
		}
	}
	for i, c := range s.Changes {
		if resembles[i] || c.New == f.After {
			found = append(found, c)
		}
	}
	return found
}

// lineless finds a change that wrote no line: a deletion, a rename or a binary file.
func (s *Subject) lineless(f *receipt.File, own history.Change, touched bool) []Part {
	switch {
	case touched && own.Old == f.Before && own.New == f.After:
		return []Part{{File: f, Change: own, sighting: whole(f)}}
	case touched && (own.New == f.After || own.Old == f.Before && f.Before != ""):
		return []Part{{File: f, Change: own}}
	}
	return nil
}

func (s *Subject) compare(f *receipt.File, c history.Change) Part {
	look := func(blob object.ID) Sighting {
		if blob == f.After {
			return whole(f)
		}
		return Look(f, s.Text(blob))
	}
	p := Part{File: f, Change: c, sighting: look(c.New)}
	if p.Lines = p.sighting.Lines; c.Old != f.Before || c.New != f.After {
		p.had = look(c.Old).Lines
	}
	return p
}

// adds reports whether the commit added some of p's lines, rather than
// only making them easier to recognise.
func (s *Subject) adds(p Part) bool {
	if p.Change.Old == p.File.Before && p.Change.New == p.File.After {
		return true
	}
	for n, line := range p.Lines {
		if _, old := p.had[n]; old {
			continue
		}
		before, after := s.Text(p.Change.Old), s.Text(p.Change.New)
		if line >= len(after.Prints) {
			return true // the receipt is at odds with the file that it names, which is for verify to say
		}
		if fp := after.Prints[line]; after.Count(fp) > before.Count(fp) && (after.Weights[line] > 0 || p.Change.New == p.File.After) {
			return true
		}
	}
	return false
}

// Check holds a receipt against each file of the commit that it names by ID.
func (s *Subject) Check(r *receipt.Receipt) error {
	for i := range r.Files {
		f := &r.Files[i]
		for _, c := range s.Changes {
			if c.New != f.After || len(f.Hunks) == 0 {
				continue
			}
			var before *receipt.Text
			if c.Old == f.Before && c.Old != "" && c.Path == f.Path {
				before = s.Text(c.Old)
			}
			if err := f.Check(before, s.Text(c.New)); err != nil && s.err == nil {
				return err
			}
		}
	}
	return nil
}
