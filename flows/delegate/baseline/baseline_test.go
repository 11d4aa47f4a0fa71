package baseline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/fault"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
)

// compose returns the baseline of a deliverable with more fields, to which the user grants some files.
func compose(t *testing.T, p *delegatetest.Project, granted []string, fields ...string) (task.Baseline, error) {
	t.Helper()
	planned, r := p.Launch(delegatetest.Deliverable("main", "", fields...)), p.Open()
	planned.Grants.Include = granted
	head, s, err := r.HeadAndSettings(t.Context(), nil)
	p.Must(err)
	return baseline.For(t.Context(), r, head, s, planned, planned.Get("main"))
}

func TestOnlyAFileThatTheUserNamesMayBeIgnoredOrWithheld(t *testing.T) {
	p := delegatetest.New(t, "echo '*.log' >.gitignore")
	p.Shell("mkdir dir; for f in .env a.log other dir/.env dir/b.log dir/plain; do echo x >$f; done")
	b, err := compose(t, p, []string{".env", "a.log", "dir"})
	p.Must(err)
	if want := []string{".env", "a.log", "dir/plain"}; !slices.Equal(b.Prepared, want) {
		t.Errorf("it includes %v, want %v", b.Prepared, want)
	}
	if known := slices.Collect(maps.Keys(b.Known)); !slices.Equal(known, []string{".env"}) {
		t.Errorf("workers may see the withheld files %v", known)
	}
}

func TestADirectoryFromWhichNothingIsIncludedIsRefused(t *testing.T) {
	p := delegatetest.New(t, "echo '*.log' >.gitignore")
	p.Shell("mkdir logs; touch logs/a.log")
	if _, err := compose(t, p, []string{"logs"}); err == nil || fault.KindOf(err) != fault.BadInput || len(fault.ActionsOf(err)) == 0 {
		t.Errorf("got %v, want a refusal with advice", err)
	}
}

func TestUnseenNamesOnlyEditsInScopeThatTheBaselineLacks(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	p.Shell("mkdir main; touch main/included main/unseen elsewhere")
	planned := p.Launch(delegatetest.Deliverable("main", "", "include = ['main/included']"))
	notices := baseline.Unseen(t.Context(), p.Open(), planned)
	if len(notices) != 1 || !strings.HasSuffix(notices[0].Text, "edits to main/unseen") {
		t.Errorf("the notices are %+v", notices)
	}
}

func TestWhichWithheldFilesAreAWorkersOwn(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	p.Configure("withhold = ['data/']")
	r := p.Open()
	p.Must(r.Create(t.Context()))
	s, err := r.Settings(t.Context(), nil)
	p.Must(err)
	// tree has files that are given as PATH=CONTENT.
	tree := func(files ...string) object.ID {
		edits := object.Edits{}
		for _, file := range append(files, "a=") {
			path, content, _ := strings.Cut(file, "=")
			id, err := r.Clone.Objects.Write(object.BlobKind, []byte(content))
			p.Must(err)
			edits[path] = object.Entry{Mode: object.Regular, ID: id}
		}
		id, err := object.Edit(r.Clone.Objects, "", edits)
		p.Must(err)
		return id
	}
	before := func(from, to object.ID) *task.Attempt {
		return &task.Attempt{Baseline: task.Baseline{Tree: from}, Tree: to, Result: to}
	}
	under := func(from, to object.ID) *task.Attempt {
		a := before(from, to)
		a.Baseline.Withhold = s.Withhold
		return a
	}
	empty, original, moved := tree(), tree("data/a=x"), tree("data/b=x")
	for name, c := range map[string]struct {
		attempts []*task.Attempt
		want     []string
	}{
		"made under the rule":         {[]*task.Attempt{under(empty, moved)}, []string{"data/b"}},
		"moved before the rule":       {[]*task.Attempt{before(original, moved)}, nil},
		"only edited":                 {[]*task.Attempt{under(original, tree("data/a=y"))}, nil},
		"a secret-looking name":       {[]*task.Attempt{before(empty, tree(".env=x"))}, []string{".env"}},
		"carried along by a rework":   {[]*task.Attempt{before(original, moved), under(original, tree("data/b=x", "data/c=y"))}, []string{"data/c"}},
		"an earlier result is absent": {[]*task.Attempt{before(original, object.ID(strings.Repeat("1", len(moved)))), under(original, moved)}, nil},
	} {
		last := c.attempts[len(c.attempts)-1]
		last.N = len(c.attempts)
		known, err := baseline.KnownIn(r, s, &task.Deliverable{Attempts: c.attempts}, last)
		p.Must(err)
		maps.DeleteFunc(known, func(_ string, content object.ID) bool { return content == "" }) // deleted files
		if got := slices.Sorted(maps.Keys(s.Secret(known))); !slices.Equal(got, c.want) {
			t.Errorf("%s: it may see %v, want %v", name, got, c.want)
		}
	}
}
