package clone

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/gitstate/object"
)

func TestMerge(t *testing.T) {
	type files = map[string]string
	const lines = "1\n2\n3\n4\n5\n6\n"
	pointer := func(digit string) string {
		return "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat(digit, 64) + "\nsize 1\n"
	}
	for name, test := range map[string]struct {
		base, ours, theirs, want files
		conflicts                []string
	}{
		"an edit follows a rename": {files{"a": lines}, files{"b": lines}, files{"a": lines + "7\n"}, files{"b": lines + "7\n"}, nil},
		"a new file does not follow its directory": {
			files{"d/a": lines}, files{"e/a": lines}, files{"d/a": lines, "d/b": "b\n"}, files{"e/a": lines, "d/b": "b\n"}, nil,
		},
		"markers name the sides": {
			files{"a": "0\n"}, files{"a": "1\n"}, files{"a": "2\n"}, files{"a": ConflictMarker + "\n1\n=======\n2\n>>>>>>> worker\n"}, []string{"a"},
		},
		"an LFS pointer gets no markers": {
			files{"a": pointer("0")}, files{"a": pointer("1")}, files{"a": pointer("2")}, files{"a": pointer("1")}, []string{"a"},
		},
		"a file gives way to a directory": {
			files{"z": "z\n"}, files{"a": "1\n"}, files{"a/b": "2\n"}, files{"a~yours": "1\n", "a/b": "2\n"}, []string{"a"},
		},
	} {
		for _, format := range []object.Format{object.SHA1, object.SHA256} {
			t.Run(name+"/"+string(format), func(t *testing.T) {
				c := Open(filepath.Join(t.TempDir(), "clone.git"), format)
				defer c.Close()
				if err := c.Create(); err != nil {
					t.Fatal(err)
				}
				merged, conflicts, err := c.Merge(t.Context(), treeOf(t, c, test.base), treeOf(t, c, test.ours), treeOf(t, c, test.theirs))
				if err != nil {
					t.Fatal(err)
				}
				if differing, err := c.Changed(merged, treeOf(t, c, test.want)); err != nil || len(differing) > 0 || !slices.Equal(OwnNames(conflicts), test.conflicts) {
					t.Errorf("%q differ, %q conflict: %v", differing, conflicts, err)
				}
			})
		}
	}
}

func treeOf(t *testing.T, c *Clone, files map[string]string) object.ID {
	t.Helper()
	edits := object.Edits{}
	for name, content := range files {
		id, err := c.Objects.Write(object.BlobKind, []byte(content))
		if err != nil {
			t.Fatal(err)
		}
		edits[name] = object.Entry{Mode: object.Regular, ID: id}
	}
	tree, err := object.Edit(c.Objects, "", edits)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}
