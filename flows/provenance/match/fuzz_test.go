package match

import (
	"fmt"
	"maps"
	"testing"

	"git-dst/flows/provenance/receipt"
)

// spell makes a file of a line for each byte. Few are alike but for blanks and braces, and some weigh much.
func spell(letters []byte) *receipt.Text {
	var text []byte
	for _, b := range letters {
		text = fmt.Appendln(text, []string{"", "}", fmt.Sprint(b / 4), fmt.Sprint("a long line ", b/4)}[b%4])
	}
	return receipt.NewText(text)
}

// FuzzLook holds the matcher against any hunk that a stranger might push, in any file.
func FuzzLook(f *testing.F) {
	f.Add([]byte{3, 1, 0, 7, 6, 1, 0, 11}, []byte{2, 0, 0, 3, 3, 1, 1, 2}, []byte{3, 1, 0, 7, 10, 6, 1, 0, 11})
	f.Fuzz(func(t *testing.T, accepted, marks, now []byte) {
		was, text := spell(accepted), spell(now)
		forged, honest := receipt.Hunk{Prints: was.Prints, Marks: "C"}, receipt.Hunk{Prints: was.Prints, Marks: "C"}
		for i := range accepted {
			mark := append(marks, make([]byte, len(accepted))...)[i] % 4
			forged.Marks += "cwCW"[mark : mark+1]
			if mark %= 2; was.Distinct(i + 1) {
				mark += 2
			}
			honest.Marks += "cwCW"[mark : mark+1]
		}
		forged.Marks, honest.Marks = forged.Marks+"W", honest.Marks+"C"
		for _, h := range []receipt.Hunk{forged, honest} {
			taken := map[int]bool{}
			for n, line := range Look(&receipt.File{Hunks: []receipt.Hunk{h}}, text).Lines {
				if !h.Written(n) || text.Edge(line) || text.Prints[line] != h.Prints[n] || taken[line] {
					t.Fatalf("%s: line %d was found at %d", h.Marks, n, line)
				}
				taken[line] = true
			}
		}
		file := &receipt.File{Hunks: []receipt.Hunk{honest}}
		if got, want := Look(file, was).Lines, whole(file).Lines; !maps.Equal(got, want) {
			t.Errorf("%s: in the very file, found %v, want %v", honest.Marks, got, want)
		}
	})
}
