package board

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"

	"git-dst/flows/status"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

func TestMain(m *testing.M) { harness.Main(m) }

// pause is a step of a brief after which the provider keeps its worker waiting, until the test releases it.
const pause = "$ echo catching-breath"

// project is a repository with one commit, whose workers may write.
type project struct {
	harness.User
	release func()
}

func newProject(t testing.TB) project {
	t.Helper()
	released := make(chan struct{})
	u := project{release: sync.OnceFunc(func() { close(released) })}
	u.User = harness.NewUser(t, func(r scripted.Request) scripted.Step {
		if strings.Contains(r.ToolOutput, "catching-breath") {
			<-released
		}
		return scripted.FromBrief(r)
	})
	t.Cleanup(u.release)
	u.Write("README", "hello world\n")
	u.CommitAll()
	u.Run("dst", "config", "set", "access", "full-access")
	return u
}

// serve starts u's board, and returns its URL and a way to stop it early.
func serve(u harness.User) (url string, stop func()) {
	u.T.Helper()
	cmd := u.Command("dst", "board")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	u.Must(err)
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			u.T.Errorf("the board ended with %v", err)
		}
	})
	u.T.Cleanup(stop)
	if url, err = bufio.NewReader(out).ReadString('\n'); err != nil {
		u.T.Fatalf("the board printed no URL: %v", err)
	}
	return strings.TrimSpace(url), stop
}

// open shows the project's board in a browser.
func (u project) open() page {
	u.T.Helper()
	url, _ := serve(u.User)
	p := browse(u.T, url)
	p.count("#open", 1)
	return p
}

// ask runs a command with --json, whatever its exit status.
func ask[T any](u project, args ...string) (answer T) {
	u.T.Helper()
	out, _ := u.Command("dst", append(args, "--json")...).Output()
	if err := json.Unmarshal(out, &answer); err != nil || strings.HasPrefix(string(out), "{\n  \"error\"") {
		u.T.Fatalf("git dst %q: %v\n%s", args, err, out)
	}
	return answer
}

// register registers a plan, or revises one given --task, and returns its task's ID.
func (u project) register(text string, args ...string) string {
	u.T.Helper()
	u.Feed(text, "dst", append([]string{"plan", "-"}, args...)...)
	return string(u.Recorded("").ID)
}

// run runs a brief, and returns its task's ID.
func (u project) run(args ...string) string {
	u.T.Helper()
	return string(ask[status.Task](u, append([]string{"run"}, args...)...).ID)
}

// expect checks the states that the ledger has for a task's deliverables, and what 'git status' says.
func (u project) expect(id, states, status string) {
	u.T.Helper()
	var got []string
	for _, d := range u.Recorded(id).Deliverables {
		got = append(got, string(d.State))
	}
	equal(u.T, "the states in the ledger", strings.Join(got, " "), states)
	equal(u.T, "the work tree", u.Run("git", "status", "--porcelain", "--untracked-files=all"), status)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

// closeTask runs a task and accepts it.
func (u project) closeTask() {
	u.T.Helper()
	u.Run("dst", "accept", "--commit", u.run("--scope", "README", "Change the greeting\n$ echo hi >README\n@usage 10000 1000"))
}
