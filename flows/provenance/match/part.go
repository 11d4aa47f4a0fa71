package match

import (
	"maps"
	"slices"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// parts finds f in the commit: at its own path, and what is missing there, wherever it was moved.
func (s *Subject) parts(f *receipt.File) (parts []Part) {
	own, touched := s.Touches(f.Path)
	written := f.Size()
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
		if touched && c.Path == own.Path {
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
	resembles := slices.Clone(s.yielding(f.After))
	for n, line := range f.Written() {
		if _, done := settled[n]; !done && line.Distinct && len(s.holding(line.Print)) <= common {
			resembles = append(resembles, s.holding(line.Print)...)
		}
	}
	slices.Sort(resembles)
	for _, i := range slices.Compact(resembles) {
		found = append(found, s.Changes[i])
	}
	return found
}

// exact reports whether c is the very change that f describes.
func exact(f *receipt.File, c history.Change) bool {
	return c.Old == f.Before && c.New == f.After && c.Merged == nil
}

// lineless finds a change that wrote no line: a deletion, a rename or a binary file.
func (s *Subject) lineless(f *receipt.File, own history.Change, touched bool) []Part {
	switch {
	case touched && exact(f, own):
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
	p := Part{File: f, Change: c, sighting: look(c.New), had: map[int]int{}}
	if p.Lines = p.sighting.Lines; !exact(f, c) {
		for _, old := range c.Olds() {
			maps.Copy(p.had, look(old).Lines)
		}
	}
	if len(p.had) > 0 && len(p.Lines) > 0 && c.New != f.After { // what was there before does not vouch for what is new
		p.sighting = Look(f.Without(p.had), s.Text(c.New))
	}
	return p
}

// adds reports whether the commit added some of p's lines, rather than
// only making them easier to recognise.
func (s *Subject) adds(p Part) bool {
	if exact(p.File, p.Change) {
		return true
	}
	for n, line := range p.Lines {
		if _, old := p.had[n]; old {
			continue
		}
		after := s.Text(p.Change.New)
		if line >= len(after.Prints) {
			return true // the receipt is at odds with the file that it names, which is for verify to say
		}
		if s.Gained(p.Change)[after.Prints[line]] > 0 && (after.Weights[line] > 0 || p.Change.New == p.File.After) {
			return true
		}
	}
	return false
}

// Check holds a receipt against each file of the commit that it names by ID.
func (s *Subject) Check(r *receipt.Receipt) error {
	for i := range r.Files {
		f := &r.Files[i]
		if len(f.Hunks) == 0 {
			continue
		}
		for _, n := range s.yielding(f.After) {
			c := s.Changes[n]
			var before *receipt.Text
			if c.Old == f.Before && c.Old != "" && c.Path == f.Path {
				before = s.Text(c.Old)
			}
			if err := f.Check(before, s.Text(c.New)); err != nil && s.Err() == nil {
				return err
			}
		}
	}
	return nil
}
