package doctor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"git-dst/flows/fault/next"
	"git-dst/flows/task/tasktest"
)

func TestTheProviderIsCheckedStepByStep(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"data": [{"id": "small"}]}`)
	}))
	defer service.Close()
	for _, c := range []struct {
		name, key, model string
		failed           string
		verb             next.Verb
		fix              string
	}{
		{name: "all is well", key: "right", model: "small"},
		{"no key", "", "small", "key", next.AuthSet, "Run 'git dst auth set --provider local', or set LOCAL_KEY"},
		{"a wrong key", "wrong", "small", "service", "", "Check the key"},
		{"an unknown model", "right", "large", "service", next.ConfigSet, "with one of small"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tasktest.New(t, "")
			t.Setenv("LOCAL_KEY", c.key)
			p.Sh(fmt.Sprintf("mkdir -p ~/.config/git-dst; cat >~/.config/git-dst/config.toml <<END\n"+
				"provider = 'local'\nmodel = %q\n[providers.local]\nbase_url = %q\nkey_env = 'LOCAL_KEY'\nprice = {}\nEND", c.model, service.URL))
			s, err := p.Repo.Settings(t.Context(), nil)
			p.Must(err)
			var report Report
			report.AddProvider(t.Context(), s, true)
			last := report.Findings[len(report.Findings)-1]
			if c.failed == "" {
				if !report.Ready || last.Name != "service" {
					t.Errorf("got %+v", report)
				}
			} else if report.Ready || last.Name != c.failed || len(last.Actions) == 0 || last.Actions[0].Verb != c.verb || !strings.Contains(last.Fix, c.fix) {
				t.Errorf("got %+v, want %s to fail with %q", report, c.failed, c.fix)
			}
		})
	}
}

func TestWithoutBubblewrapTheFixIsToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if f := checkSandbox(t.Context()); f.Status != Failure || len(f.Actions) == 0 || !f.Actions[0].Has(next.WithSandbox) {
		t.Errorf("got %+v", f)
	}
}

func TestTheTreeIsWhatWorkersWouldSee(t *testing.T) {
	p := tasktest.New(t, `mkdir private; touch main.go private/notes; echo 'withhold = ["private/", "absent/"]' >.dst.toml`)
	tree, err := CheckTree(t.Context(), p.Repo)
	p.Must(err)
	if tree.Files != 2 || len(tree.Withheld) != 1 || tree.Withheld[0].Path != "private/notes" || len(tree.Unmatched) != 1 || len(tree.Blockers) != 0 {
		t.Errorf("got %+v", tree)
	}
	findings := checkHead(t.Context(), p.Repo)
	if len(findings) != 1 || findings[0].Status != Note || findings[0].Actions[0].Verb != next.WorkspaceCheck {
		t.Errorf("the unmatched rule gives %+v", findings)
	}
}
