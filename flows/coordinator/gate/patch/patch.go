// Package patch reads which files a patch would change, without applying it.
package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Targets returns the files that an apply_patch envelope adds, updates, deletes
// or moves to.
func Targets(envelope string) []string {
	var files []string
	for line := range strings.Lines(envelope) {
		// Codex accepts an indented header, so a context line that looks like one counts too.
		header, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		if !ok {
			continue
		}
		switch verb, file, _ := strings.Cut(header, ":"); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			files = add(files, strings.TrimSpace(file))
		}
	}
	return files
}

// DiffTargets returns the files that a unified diff changes, less their first
// strip components, as in 'patch -p'.
func DiffTargets(diff string, strip int) []string {
	var files []string
	var oldLeft, newLeft int // lines of the current hunk, which may look like headers
	for line := range strings.Lines(diff) {
		line = strings.TrimRight(line, "\r\n")
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case word == "diff":
			oldLeft, newLeft = 0, 0
			if both, ok := strings.CutPrefix(rest, "--git "); ok {
				files = add(files, unmoved(both, strip))
			}
		case word == "@@":
			oldLeft, newLeft = hunkSize(rest)
		case oldLeft > 0 || newLeft > 0:
			if !strings.HasPrefix(line, "+") && word != `\` {
				oldLeft--
			}
			if !strings.HasPrefix(line, "-") && word != `\` {
				newLeft--
			}
		case word == "---" || word == "+++":
			files = add(files, name(rest, strip))
		case word == "rename" || word == "copy" && strings.HasPrefix(rest, "to "):
			_, file, _ := strings.Cut(rest, " ")
			files = add(files, name(file, strip-1))
		}
	}
	return files
}

// hunkSize reads "-1,3 +1,4 @@", in which a missing count is one.
func hunkSize(header string) (before, after int) {
	var from, to string
	_, _ = fmt.Sscan(header, &from, &to) // a malformed header counts as one line
	count := func(span string) int {
		_, digits, _ := strings.Cut(span, ",")
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return 1
	}
	return count(from), count(to)
}

// unmoved reads "a/NAME b/NAME", which is all that names a binary file or a mode change.
func unmoved(both string, strip int) string {
	half := len(both) / 2
	if file := name(both[:half], strip); both != "" && file == name(both[half+1:], strip) {
		return file
	}
	return ""
}

func name(field string, strip int) string {
	field, _, _ = strings.Cut(field, "\t")
	if strings.HasPrefix(field, `"`) {
		field, _ = strconv.Unquote(field) // a malformed name names nothing
	}
	if field == "/dev/null" {
		return ""
	}
	parts := strings.SplitN(field, "/", max(strip, 0)+1)
	return parts[len(parts)-1]
}

func add(files []string, file string) []string {
	if file == "" || slices.Contains(files, file) {
		return files
	}
	return append(files, file)
}
