// Package history reads what commits did: their messages, the files they
// changed and the lines they still own. It works in a bare repository too, and
// no display setting of the user's changes an answer.
package history

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// ErrRevision means that a name is no commit or range.
var ErrRevision = errors.New("unknown revision")

// ErrNoStart is the ErrRevision of a range with three dots.
var ErrNoStart = errors.New("has no single start")

// History is one repository's.
type History struct {
	Git     git.Repo
	Objects object.Store
}

// Open returns the history of repo, which must be closed.
func Open(repo git.Repo) *History { return &History{repo, object.Through(repo)} }

// Close ends the process that reads objects.
func (h *History) Close() error { return h.Objects.Close() }

// Resolve returns the commit that name stands for.
func (h *History) Resolve(ctx context.Context, name string) (object.ID, error) {
	id, err := h.Git.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if git.Exited(err, 1) || strings.HasPrefix(id, "^") {
		return "", fmt.Errorf("%w: %q is not a commit here", ErrRevision, name)
	} else if e, ok := errors.AsType[*git.Error](err); ok {
		return "", fmt.Errorf("%w: %s", ErrRevision, strings.TrimPrefix(e.Stderr, "fatal: "))
	}
	return object.ID(id), err
}

// Range is the commits that End has and Start has not.
type Range struct {
	Start object.ID `json:"start,omitempty"` // empty for all of End's history
	End   object.ID `json:"end"`
}

// ResolveRange reads START..END or END. A side that is left out is HEAD.
func (h *History) ResolveRange(ctx context.Context, text string) (r Range, err error) {
	if strings.Contains(text, "...") {
		return r, fmt.Errorf("%w: %q %w", ErrRevision, text, ErrNoStart)
	}
	side := func(name string) (object.ID, error) {
		if name = strings.TrimSpace(name); name == "" {
			name = "HEAD"
		}
		return h.Resolve(ctx, name)
	}
	if start, end, ok := strings.Cut(text, ".."); ok {
		if r.Start, err = side(start); err != nil {
			return r, err
		}
		text = end
	}
	r.End, err = side(text)
	return r, err
}

// Shallow reports whether the repository lacks part of its history.
func (h *History) Shallow(ctx context.Context) (bool, error) {
	answer, err := h.Git.Line(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

// Files returns a Finder for a commit's tree.
func (h *History) Files(commit object.ID) (*object.Finder, error) {
	tree, err := object.TreeOf(h.Objects, commit)
	return object.NewFinder(h.Objects, tree), err
}

// Identity returns the user as "Name <email>", or nothing if Git does not know them.
func Identity(ctx context.Context, repo git.Repo) string {
	ident, _ := repo.Line(ctx, "var", "GIT_COMMITTER_IDENT")
	return ident[:strings.LastIndexByte(ident, '>')+1]
}

// LocalTips returns the commits that a push could start from: HEAD's, and those of the branches and tags.
func (h *History) LocalTips(ctx context.Context) (tips []object.ID, err error) {
	out, err := h.Git.Run(ctx, "rev-list", "--no-walk", "--ignore-missing", "--branches", "--tags", "HEAD", "--")
	for id := range strings.FieldsSeq(string(out)) {
		tips = append(tips, object.ID(id))
	}
	return tips, err
}

// Tags returns the commit of each tag.
func (h *History) Tags(ctx context.Context) (map[string]object.ID, error) {
	out, err := h.Git.Run(ctx, "for-each-ref", "--format=%(refname:strip=2) %(objectname) %(*objectname)", "refs/tags")
	tags := map[string]object.ID{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		tags[fields[0]] = object.ID(fields[len(fields)-1])
	}
	return tags, err
}
