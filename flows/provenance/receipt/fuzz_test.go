package receipt

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"testing"

	"git-dst/gitstate/object"
)

// A stranger can seal anything. What parses must be safe to use, and must not have a second reading.
func FuzzReceipt(f *testing.F) {
	r, _ := sample().Seal("")
	f.Add(string(r.sealed[len(head("receipt")):len(r.sealed)-1]), false)
	f.Add(`{"commit":"ab","reason":"r","time":"2027-01-02T03:04:05Z"}`, true)
	f.Add(`null`, true)
	f.Fuzz(func(t *testing.T, content string, waiver bool) {
		kind := "receipt"
		if waiver {
			kind = "waiver"
		}
		r, err := record([]byte(head(kind)+content+"}"), nil)
		if err != nil {
			return
		}
		if (r.Receipt == nil) == (r.Waiver == nil) {
			t.Fatalf("it is both or neither: %+v", r)
		} else if r.Waiver != nil {
			return
		}
		if got := Trailers("Subject\n\n" + r.Trailer().String()); !slices.Equal(got, []Trailer{r.Trailer()}) {
			t.Errorf("its trailer reads as %v", got)
		}
		for _, file := range r.Receipt.Files {
			last := -1
			for n := range file.Written() {
				if n <= last {
					t.Errorf("line %d follows line %d", n, last)
				}
				last = n
			}
			if last >= 0 && file.Check(nil, NewText(nil)) == nil {
				t.Error("it fits an empty file")
			}
		}
	})
}

// A line means what its ID says, by the recipe that other programs are given: it is the line without id and signature.
func FuzzLine(f *testing.F) {
	r, _ := sample().Seal("")
	f.Add(r.Line)
	f.Add(strings.TrimSuffix(r.Line, "}") + `,"signature":"AAAA"}`)
	f.Add(`{"receipt":{"task":"other/main"},` + r.Line[1:])
	f.Add(strings.Replace(r.Line, `"receipt"`, `"RECEIPT"`, 1))
	f.Fuzz(func(t *testing.T, line string) {
		r, err := Parse(line)
		if err != nil {
			return
		}
		sealed := line[:max(strings.LastIndex(line, `,"id":`), 0)] + "}"
		if sum := sha256.Sum256([]byte(sealed)); string(r.ID) != hex.EncodeToString(sum[:idDigits/2]) {
			t.Errorf("%s is not the ID of %s", r.ID, sealed)
		}
		if _, err := r.Key(); err == nil {
			t.Error("it is well signed, though nobody signed it")
		}
	})
}

// Trailers are found however a message was saved or squashed, and read back as they are written.
func FuzzTrailers(f *testing.F) {
	f.Add("Subject\n\n * dst-task: 1/a " + strings.Repeat("Ab", idDigits/2) + "\nDst-Task: 3/c more words")
	f.Fuzz(func(t *testing.T, message string) {
		all := Trailers(message)
		if saved := Trailers(strings.ReplaceAll(message, "\n", " \r\n")); !slices.Equal(all, saved) {
			t.Errorf("%q became %q", all, saved)
		}
		for _, trailer := range all {
			if again, ok := ParseTrailer(trailer.String()); !ok || again != trailer {
				t.Errorf("%q became %q", trailer, again)
			}
			if trailer.ID != "" && !slices.Contains(Trailers("* "+strings.ReplaceAll(message, "\n", "\n    ")), trailer) {
				t.Errorf("a squash loses %q", trailer)
			}
		}
	})
}

func FuzzGainsAreDifferencesOfCounts(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nb\nb\nc")
	f.Add("\uFEFFab\n", "b\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		texts := NewTexts(nil)
		texts.known = map[object.ID]*blob{"a": {content: textOf([]byte(a))}, "b": {content: textOf([]byte(b))}}
		before, after, gains := NewText([]byte(a)), NewText([]byte(b)), texts.Gains("a", "b")
		for _, p := range slices.Concat(before.Prints, after.Prints, slices.Collect(maps.Keys(gains))) {
			if want := after.Count(p) - before.Count(p); gains[p] != want {
				t.Errorf("a line gained %d, want %d", gains[p], want)
			}
		}
	})
}
