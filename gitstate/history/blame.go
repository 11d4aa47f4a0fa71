package history

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"git-dst/gitstate/object"
)

// Origin is a line of a file, and where it first appeared.
type Origin struct {
	Number int
	Text   string
	Commit object.ID // empty if it is not committed
	Path   string    // in Commit, from the top of the tree
	Line   int       // in Path
}

// Blame traces each line of a file through renames and changes of white space.
// Without a commit it reads the work tree.
func (h *History) Blame(ctx context.Context, commit object.ID, path string) ([]Origin, error) {
	return h.blame(ctx, commit, path)
}

// Span is some lines, from the first to the last.
type Span struct{ First, Last int }

// BlameMoved traces some lines through moves and copies too, which takes many times as long.
func (h *History) BlameMoved(ctx context.Context, commit object.ID, path string, spans []Span) ([]Origin, error) {
	options := []string{"-M", "-C"}
	for _, s := range spans {
		options = append(options, fmt.Sprintf("-L%d,%d", s.First, s.Last))
	}
	return h.blame(ctx, commit, path, options...)
}

func (h *History) blame(ctx context.Context, commit object.ID, path string, options ...string) ([]Origin, error) {
	args := append([]string{"blame", "--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file"}, options...)
	if commit != "" {
		args = append(args, string(commit))
	}
	out, err := h.Git.Config("core.quotePath=true", "diff.indentHeuristic=true").Run(ctx, append(args, "--", path)...)
	if err != nil {
		return nil, err
	}
	var origins []Origin
	var next Origin
	paths := map[object.ID]string{} // Git names a commit's again only if it has several
	for line := range strings.Lines(string(out)) {
		line = strings.TrimSuffix(line, "\n")
		if next.Line == 0 {
			header := strings.Fields(line)
			next.Commit = UnlessNull(header[0])
			next.Line, _ = strconv.Atoi(header[1])
			next.Number, _ = strconv.Atoi(header[2])
			next.Path = paths[next.Commit]
		} else if name, ok := strings.CutPrefix(line, "filename "); ok {
			if next.Path = name; strings.HasPrefix(name, `"`) {
				next.Path, _ = strconv.Unquote(name) // Git quotes as C does
			}
		} else if text, ok := strings.CutPrefix(line, "\t"); ok {
			next.Text, paths[next.Commit] = text, next.Path
			origins, next = append(origins, next), Origin{}
		}
	}
	return origins, nil
}
