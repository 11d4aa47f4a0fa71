package environment_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/isolate/sandbox"
)

func TestMain(m *testing.M) {
	supervisor.SandboxMain()
	os.Exit(m.Run())
}

// atHead returns what is needed to open an environment on the project's HEAD.
func atHead(t *testing.T, p *delegatetest.Project) (*repo.Repo, *settings.Settings, object.ID) {
	t.Helper()
	r := p.Open()
	p.Must(r.Create(t.Context()))
	head, s, err := r.HeadAndSettings(t.Context(), nil)
	p.Must(err)
	p.Must(r.Clone.Import(t.Context(), r.Site().Source(), head.Tree))
	return r, s, head.Tree
}

func TestASnapshotHasTheWritesOnTheFullTreeEvenAfterReopening(t *testing.T) {
	for _, kind := range []string{"auto", "copy"} {
		t.Run(kind, func(t *testing.T) {
			p := delegatetest.New(t, "echo secret >.env; touch gone; echo old >edited")
			p.Configure("workspace = '" + kind + "'\nprepare = 'echo made >prepared'")
			r, s, tree := atHead(t, p)
			dir := filepath.Join(r.AttemptsDir(), "workspace")
			e, err := environment.Open(t.Context(), r, s, environment.Request{Tree: tree, Dir: dir})
			p.Must(err)
			defer e.Close()
			var output strings.Builder
			exit, err := e.Run(t.Context(), sandbox.Shell("test ! -e .env && rm gone && cat prepared >edited && exit 3", &output))
			if err != nil || exit != 3 {
				t.Fatalf("status %d, %v: %s", exit, err, &output)
			}
			e.Keep()
			e.Close()

			reopened, err := environment.Reopen(r, dir, e.Layout())
			p.Must(err)
			captured, err := reopened.Snapshot(t.Context(), environment.Intent{Scope: scope.Scope{scope.Everything}, Named: func(string) bool { return false }})
			p.Must(err)
			changed, err := r.Clone.Changed(tree, captured.Tree)
			p.Must(err)
			if !slices.Equal(changed, []string{"edited", "gone"}) || p.Read(captured.Tree, "edited") != "made\n" {
				t.Errorf("it changes %v, and edited is %q", changed, p.Read(captured.Tree, "edited"))
			}
		})
	}
}

func TestAFailedCheckIsComparedWithTheBaseline(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	_, _, before := atHead(t, p)
	p.Commit("rm a; touch b")
	r, s, after := atHead(t, p)
	checker := environment.NewChecker(t.Context(), r)
	defer checker.Close()
	for command, want := range map[string]task.Outcome{"test -e a": task.ChecksPassed, "test -e c": task.ChecksFailed} {
		checks, output, err := checker.Check(t.Context(), s, environment.Request{Tree: after, Commands: []string{"echo first", command}}, before)
		p.Must(err)
		if failure := checks.FirstFailure(); failure == nil || failure.Command != command || failure.Baseline != want {
			t.Errorf("%s: the failure is %+v, want %s on the baseline", command, failure, want)
		}
		if want := "$ echo first\nfirst\n$ " + command + "\n[exit status 1]\n"; string(output) != want {
			t.Errorf("the output is %q, want %q", output, want)
		}
	}
}

func TestGrantsThatWouldShowAKeyAreRefused(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	for grant, problem := range map[string]string{
		"sandbox.env = ['DEEPSEEK_API_KEY']":                "holds the key",
		"sandbox.mounts = ['" + settings.ConfigDir() + "']": "would show workers",
	} {
		p.Configure(grant)
		r, s, tree := atHead(t, p)
		e, err := environment.Open(t.Context(), r, s, environment.Request{Tree: tree})
		if err == nil {
			e.Close()
			t.Errorf("%s was allowed", grant)
		} else if !strings.Contains(err.Error(), problem) || fault.KindOf(err) != fault.Setup || len(fault.ActionsOf(err)) == 0 {
			t.Errorf("%s: got %+v", grant, fault.ReportOf(err))
		}
	}
}
