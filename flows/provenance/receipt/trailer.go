package receipt

import (
	"slices"
	"strings"
	"unicode"
)

const trailerKey = "Dst-Task:"

// Trailer points from a commit message at a receipt. A note can be replaced
// and a commit cannot, so the ID also pins what the receipt says.
type Trailer struct {
	Task string
	ID   ID // empty if someone typed the trailer without one
}

// Trailer returns the trailer for a receipt's record.
func (r *Record) Trailer() Trailer { return Trailer{r.Receipt.Task, r.ID} }

func (t Trailer) String() string {
	return strings.TrimSpace(trailerKey + " " + t.Task + " " + string(t.ID))
}

// Trailers returns the trailers anywhere in a message: a squash leaves them in
// the body, indented or as items of a list.
func Trailers(message string) (all []Trailer) {
	for line := range strings.Lines(message) {
		if t, ok := ParseTrailer(line); ok && !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	return all
}

// ParseTrailer reads one line of a message.
func ParseTrailer(line string) (t Trailer, ok bool) {
	bare := strings.TrimLeft(line, " \t*-")
	if len(bare) < len(trailerKey) || !strings.EqualFold(bare[:len(trailerKey)], trailerKey) {
		return t, false
	}
	switch words := strings.Fields(bare[len(trailerKey):]); {
	case len(words) == 2 && len(words[1]) == idDigits && strings.Trim(words[1], "0123456789abcdefABCDEF") == "":
		return Trailer{words[0], ID(strings.ToLower(words[1]))}, true
	case len(words) > 0 && bare == line: // what is indented and has no ID is prose
		return Trailer{Task: words[0]}, true
	}
	return t, false
}

func isTask(id string) bool {
	return id != "" && !strings.ContainsFunc(id, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
}
