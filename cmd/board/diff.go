package board

import (
	"fmt"
	"net/http"
	"strings"

	"git-dst/flows/review"
)

// What a browser is sent of a diff. The rest is counted, and left to 'git dst diff'.
const (
	maxFileLines = 5000
	maxDiffLines = 50000
	maxLineBytes = 4000
)

// fileDiff is the change to one file.
type fileDiff struct {
	Path    string `json:"path"`
	From    string `json:"from,omitempty"` // if it was renamed
	Status  string `json:"status"`         // Git's letter
	OldMode string `json:"old_mode"`
	NewMode string `json:"new_mode"`
	Binary  bool   `json:"binary,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Hunks   []hunk `json:"hunks,omitempty"`
	Cut     bool   `json:"cut,omitempty"` // lines, or the ends of lines, are left out

	shown int
}

// hunk is a run of lines, each with Git's sign before it.
type hunk struct {
	Header string   `json:"header"`
	Old    int      `json:"old"` // the numbers of its first line
	New    int      `json:"new"`
	Lines  []string `json:"lines"`
}

// diffOptions give the files' exact names and then their patches, whatever the user's settings.
func diffOptions() []string {
	return []string{"--raw", "-z", "--patch", "--no-color", "--find-renames", "--unified=3", "--submodule=short", "--ignore-submodules=none"}
}

func (s *server) diff(r *http.Request) ([]*fileDiff, error) {
	sel, err := s.one(r)
	if err != nil {
		return nil, err
	}
	out, err := review.Diff(r.Context(), s.desk, sel, diffOptions(), nil)
	return parseDiff(string(out)), err
}

func parseDiff(out string) []*fileDiff {
	files, patch := parseNames(out)
	var f *fileDiff
	next, shown, header, inHunk := 0, 0, "", false
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "diff --git "):
			if line != header { // a file that becomes a link has two patches
				f, next = files[next], next+1
			}
			header, inHunk = line, false
		case strings.HasPrefix(line, "@@ "):
			if inHunk = true; f.shown < maxFileLines && shown < maxDiffLines {
				f.Hunks = append(f.Hunks, parseHunk(line))
			}
		case inHunk:
			shown += f.add(line, shown < maxDiffLines)
		case strings.HasPrefix(line, "Binary files "):
			f.Binary = true
		}
	}
	return files
}

// parseNames reads the records of --raw -z, and returns what follows them.
func parseNames(out string) (files []*fileDiff, patch string) {
	field := func() (text string) {
		text, out, _ = strings.Cut(out, "\x00")
		return text
	}
	files = []*fileDiff{}
	for strings.HasPrefix(out, ":") {
		record := strings.Fields(field()[1:]) // two modes, two IDs and the status
		f := &fileDiff{OldMode: record[0], NewMode: record[1], Status: record[4][:1], Path: field()}
		if f.Status == "R" {
			f.From, f.Path = f.Path, field()
		}
		files = append(files, f)
	}
	return files, strings.TrimPrefix(out, "\x00")
}

func parseHunk(header string) hunk {
	h, ranges := hunk{Header: header}, strings.Fields(header)
	_, _ = fmt.Sscanf(ranges[1], "-%d", &h.Old) // Git wrote them
	_, _ = fmt.Sscanf(ranges[2], "+%d", &h.New)
	return h
}

// add counts a line of f's last hunk, and returns how many lines that shows.
func (f *fileDiff) add(line string, room bool) int {
	if line == "" { // diff.suppressBlankEmpty
		line = " "
	}
	switch line[0] {
	case '+':
		f.Added++
	case '-':
		f.Removed++
	}
	if !room || f.shown == maxFileLines {
		f.Cut = true
		return 0
	}
	if len(line) > maxLineBytes {
		line, f.Cut = line[:maxLineBytes]+"…", true
	}
	h := &f.Hunks[len(f.Hunks)-1]
	h.Lines = append(h.Lines, line)
	f.shown++
	return 1
}
