package land

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"git-dst/gitstate/project"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a work tree in which "file" is about to change. An empty content stands for no file.
type fixture struct {
	*writer
	t       *testing.T
	change  journalFile
	staging string
}

// onEachFileSystem runs a test with the atomic renames, and without.
func onEachFileSystem(t *testing.T, name, before, after string, test func(fixture)) {
	lacking := func(*os.Root, string, string) error { return errors.ErrUnsupported }
	for kind, r := range map[string]renamer{"atomic": {nil, exchangeAtomically, renameIfVacant}, "plain": {nil, lacking, lacking}} {
		t.Run(name+"/"+kind, func(t *testing.T) {
			var err error
			r.root, err = os.OpenRoot(t.TempDir())
			must(t, err)
			defer r.root.Close()
			f := fixture{&writer{Site: Site{Project: &project.Project{Root: r.root.Name()}}, renamer: r}, t, journalFile{Path: "file"}, t.TempDir()}
			put := func(dir, content string) string {
				if content == "" {
					return ""
				}
				must(t, os.WriteFile(filepath.Join(dir, "file"), []byte(content), 0o644))
				sum, err := fingerprint(filepath.Join(dir, "file"), false)
				must(t, err)
				return sum
			}
			f.change.Before, f.change.After = put(r.root.Name(), before), put(f.staging, after)
			test(f)
		})
	}
}

func (f fixture) save(name, content string) {
	must(f.t, f.root.WriteFile(name, []byte(content), 0o644))
}

// expect writes the change, and compares the whole work tree with want.
func (f fixture) expect(spared bool, want map[string]string) {
	f.t.Helper()
	must(f.t, f.writeAll([]journalFile{f.change}, f.staging))
	entries, err := os.ReadDir(f.root.Name())
	must(f.t, err)
	got := map[string]string{}
	for _, entry := range entries {
		data, err := f.root.ReadFile(entry.Name())
		must(f.t, err)
		got[entry.Name()] = string(data)
	}
	_, kept := want["file.saved"]
	if !maps.Equal(got, want) || slices.Contains(f.outcome.Spared, "file") != spared || slices.Contains(f.outcome.Kept, "file.saved") != kept {
		f.t.Errorf("got %v and %+v, want %v and spared=%t", got, f.outcome, want, spared)
	}
}

func TestASaveAfterTheComparisonIsPutBack(t *testing.T) {
	for name, change := range map[string][2]string{"edit": {"old", "new"}, "create": {"", "new"}, "delete": {"old", ""}} {
		for editor, save := range map[string]func(fixture){
			"in place": func(f fixture) { f.save("file", "mine") },
			"by rename": func(f fixture) {
				f.save("temporary", "mine")
				must(f.t, f.root.Rename("temporary", "file"))
			},
		} {
			onEachFileSystem(t, name+" "+editor, change[0], change[1], func(f fixture) {
				save(f)
				if err := f.displace(f.change, filepath.Join(f.staging, "file")); !lostRace(err) {
					must(f.t, err)
				}
				f.expect(true, map[string]string{"file": "mine"})
			})
		}
	}
}

func TestAFileThatIsOpenForWritingIsPutBack(t *testing.T) {
	onEachFileSystem(t, "edit", "old", "new", func(f fixture) {
		open, err := f.root.OpenFile("file", os.O_WRONLY|os.O_APPEND, 0)
		must(f.t, err)
		defer open.Close()
		if !hasWriter(filepath.Join(f.root.Name(), "file")) {
			f.t.Skip("this file system has no leases")
		}
		f.expect(true, map[string]string{"file": "old"})
		_, err = open.WriteString(" and mine")
		must(f.t, err)
		f.expect(true, map[string]string{"file": "old and mine"})
	})
}

func TestRecoveryLosesNothingThatACrashLeftAside(t *testing.T) {
	draft, aside, transit := draftOf("file"), asideOf("file"), transitOf("file")
	for name, c := range map[string]struct {
		left, want files
		spared     bool
	}{
		"half a draft":            {files{"file": "old", draft: "n"}, files{"file": "new"}, false},
		"before the exchange":     {files{"file": "old", aside: "new"}, files{"file": "new"}, false},
		"after the exchange":      {files{"file": "new", aside: "old"}, files{"file": "new"}, false},
		"a save is aside":         {files{"file": "new", aside: "mine"}, files{"file": "mine"}, true},
		"a save was put back":     {files{"file": "mine", aside: "new"}, files{"file": "mine"}, true},
		"two saves":               {files{"file": "later", aside: "mine"}, files{"file": "later", "file.saved": "mine"}, true},
		"in transit":              {files{transit: "old", aside: "new"}, files{"file": "new"}, false},
		"a save is in transit":    {files{transit: "mine", aside: "new"}, files{"file": "mine"}, true},
		"a save is half put back": {files{transit: "new", aside: "mine"}, files{"file": "mine"}, true},
		"a save is overtaken":     {files{"file": "new", transit: "mine"}, files{"file": "new", "file.saved": "mine"}, false},
	} {
		onEachFileSystem(t, name, "old", "new", func(f fixture) {
			must(f.t, f.root.Remove("file"))
			for name, content := range c.left {
				f.save(name, content)
			}
			f.expect(c.spared, c.want)
		})
	}
}
