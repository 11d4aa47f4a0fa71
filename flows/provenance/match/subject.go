package match

import (
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Subject is a commit, made or in the making.
type Subject struct {
	*receipt.Texts
	Changes []history.Change
	// Has reports whether the commit's tree has a path.
	Has func(path string) bool

	// These are built when first needed.
	gained  map[string]map[receipt.Print]int
	byPath  map[string]int          // each number is a place in Changes
	byBlob  map[object.ID][]int     // by the new file
	holders map[receipt.Print][]int // by the new file's lines
}

func (s *Subject) index() {
	if s.byPath != nil {
		return
	}
	s.byPath, s.byBlob, s.gained = map[string]int{}, map[object.ID][]int{}, map[string]map[receipt.Print]int{}
	for i, c := range s.Changes {
		if _, taken := s.byPath[c.From]; !taken && c.From != "" {
			s.byPath[c.From] = i
		}
		s.byPath[c.Path], s.byBlob[c.New] = i, append(s.byBlob[c.New], i)
	}
}

// Touches returns the commit's change to a path, or its renaming of it.
func (s *Subject) Touches(path string) (history.Change, bool) {
	s.index()
	if i, ok := s.byPath[path]; ok {
		return s.Changes[i], true
	}
	return history.Change{}, false
}

// yielding returns the changes whose new file is blob.
func (s *Subject) yielding(blob object.ID) []int {
	s.index()
	return s.byBlob[blob]
}

// holding returns the changes whose new file has a line.
func (s *Subject) holding(line receipt.Print) []int {
	if s.holders == nil {
		s.holders = map[receipt.Print][]int{}
		for i, c := range s.Changes {
			for _, p := range s.Text(c.New).Prints {
				s.holders[p] = append(s.holders[p], i)
			}
		}
	}
	return s.holders[line]
}

// Gained returns how many more of each line a change left than any parent had; less than none, for a line that it removed.
func (s *Subject) Gained(c history.Change) map[receipt.Print]int {
	if gained, ok := s.gained[c.Path]; ok {
		return gained
	}
	gained := s.Gains(c.Old, c.New)
	for _, old := range c.Merged {
		theirs := s.Gains(old, c.New)
		for line, n := range gained {
			gained[line] = min(n, theirs[line])
		}
	}
	s.index()
	s.gained[c.Path] = gained
	return gained
}
