package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

func edit(_ context.Context, a args, out *Buffer) error {
	if a.Old == "" {
		return errors.New("old is empty; use write to create a file")
	}
	if a.Old == a.New {
		return errors.New("old and new are the same")
	}
	f, err := load(a.Path)
	if err != nil {
		return err
	}
	if a.Old, err = f.fromModel(a.Old); err != nil {
		return err
	}
	if a.New, err = f.fromModel(a.New); err != nil {
		return err
	}
	text := f.text
	a.Old, a.New = a.key.Restore(a.Old, text), a.key.Restore(a.New, text)
	// read hides carriage returns, so put them back where the file has them.
	if strings.Contains(text, crlf(a.Old)) && (usesCRLF(text) || !strings.Contains(text, a.Old)) {
		a.Old, a.New = crlf(a.Old), crlf(a.New)
	}
	matches := strings.Count(text, a.Old)
	switch {
	case matches == 0:
		return fmt.Errorf("old is not in %s; nothing was changed. %s", a.Path, nearest(text, a.Old))
	case matches > 1 && !a.All:
		return fmt.Errorf("old is in %s %d times, at lines %s; nothing was changed. Include more of the lines around it, or set all",
			a.Path, matches, places(text, a.Old))
	case f.maySplitCharacter(a.Old):
		return fmt.Errorf("old may start in the middle of a character, as %s is not UTF-8; nothing was changed. Start it at a space or at the start of a line", a.Path)
	}
	if err := f.save(strings.ReplaceAll(text, a.Old, a.New)); err != nil {
		return err
	}
	fmt.Fprintf(out, "Edited %s at line %s.", a.Path, places(text, a.Old))
	warnOfPlaceholders(out, a.New, text)
	return nil
}

// places lists the first lines on which old starts.
func places(text, old string) string {
	const most = 10
	var lines []string
	line := 1
	for {
		before, after, found := strings.Cut(text, old)
		if !found {
			return strings.Join(lines, ", ")
		} else if len(lines) == most {
			return strings.Join(lines, ", ") + ", …"
		}
		line += strings.Count(before, "\n")
		lines = append(lines, fmt.Sprint(line))
		line += strings.Count(old, "\n")
		text = after
	}
}

// nearest shows the passage of text that is most like old, which saves the
// model a step. It never guesses an edit.
func nearest(text, old string) string {
	const most = 40 // lines compared and shown
	have := strings.Split(text, "\n")
	want := strings.Split(strings.Trim(old, "\r\n"), "\n")
	want = want[:min(len(want), most)]
	best, bestScore := 0, 0
	for start := range have {
		score := 0
		for i, line := range want[:min(len(want), len(have)-start)] {
			score += likeness(strings.TrimSpace(have[start+i]), strings.TrimSpace(line))
		}
		if score > bestScore {
			best, bestScore = start, score
		}
	}
	if bestScore == 0 || bestScore*3 < len(strings.Join(strings.Fields(strings.Join(want, " ")), "")) {
		return "Nothing in the file resembles it; read the file again"
	}
	var passage strings.Builder
	for i := max(best-1, 0); i < min(best+len(want)+1, len(have)); i++ {
		passage.WriteString(numbered(i+1, have[i]))
	}
	return "This is the closest text; copy it exactly, with its indentation:\n" + passage.String()
}

// likeness counts the bytes that a and b share at their starts and ends.
func likeness(a, b string) int {
	n, start, end := min(len(a), len(b)), 0, 0
	for start < n && a[start] == b[start] {
		start++
	}
	for start+end < n && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}
