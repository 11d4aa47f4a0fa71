package object_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// These names sort differently as files and as directories.
var names = []string{"a", "a.b", "a0", "a-", "\xe9\n"}

func randomEdits(r *rand.Rand, blobs []object.ID) object.Edits {
	modes := []object.Mode{"", "", object.Regular, object.Regular, object.Executable, object.Symlink}
	edits := object.Edits{}
	for range 1 + r.IntN(8) {
		parts := make([]string, 1+r.IntN(3))
		for i := range parts {
			parts[i] = names[r.IntN(len(names))]
		}
		var e object.Entry
		if e.Mode = modes[r.IntN(len(modes))]; e.Exists() {
			e.ID = blobs[r.IntN(len(blobs))]
		}
		edits[strings.Join(parts, "/")] = e
	}
	return edits
}

// editByGit applies edits with 'git fast-import', whose commands mean the same.
func editByGit(t *testing.T, r repository, root object.ID, edits object.Edits) object.ID {
	t.Helper()
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/edited\ncommitter a <a@b> 1 +0000\ndata 0\nM 040000 %s \"\"\n", root)
	quote := strings.NewReplacer("\n", `\n`).Replace
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		if e := edits[path]; e.Exists() {
			fmt.Fprintf(&stream, "M %s %s \"%s\"\n", e.Mode, e.ID, quote(path))
		} else {
			fmt.Fprintf(&stream, "D \"%s\"\n", quote(path))
		}
	}
	r.git(t, stream.String(), "fast-import", "--quiet", "--force")
	return object.ID(r.git(t, "", "rev-parse", "edited^{tree}"))
}

func TestEditAndDiffAgreeWithGit(t *testing.T) {
	for format, rounds := range map[object.Format]int{object.SHA1: 40, object.SHA256: 5} {
		t.Run(string(format), func(t *testing.T) {
			r, random := newRepository(t, format, false), rand.New(rand.NewPCG(1, 2))
			blobs := []object.ID{r.blob(t, "one"), r.blob(t, "two")}
			before := object.ID(r.git(t, "", "mktree"))
			for range rounds {
				edits := randomEdits(random, blobs)
				after, err := object.Edit(r, before, edits)
				if want := editByGit(t, r, before, edits); err != nil || after != want {
					t.Fatalf("Edit(%q) = %s, %v; Git makes %s", edits, after, err, want)
				}
				changes, err := object.Diff(r, before, after)
				paths := object.Paths(changes)
				want := git.Split([]byte(r.git(t, "", "diff-tree", "-r", "-z", "--name-only", string(before), string(after))))
				if err != nil || !slices.Equal(slices.Sorted(slices.Values(paths)), slices.Sorted(slices.Values(want))) {
					t.Fatalf("Diff lists %q, %v; Git lists %q", paths, err, want)
				}
				if picked, err := object.Pick(r, before, after, paths); err != nil || picked != after {
					t.Fatalf("picking every change gives %s, %v; want %s", picked, err, after)
				}
				before = after
			}
		})
	}
}
