package integration_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"

	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

func newProject(t *testing.T, script scripted.Script) harness.User {
	t.Parallel()
	u := harness.NewUser(t, script)
	u.Write("README", "hello\n")
	u.CommitAll()
	return u
}

// running reports whether any process is 'sleep marker'.
func running(marker string) bool {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(files, func(file string) bool {
		arguments, _ := os.ReadFile(file)
		return string(arguments) == "sleep\x00"+marker+"\x00"
	})
}

func TestCtrlCOnATerminalKeepsThePartialResult(t *testing.T) {
	u := newProject(t, scripted.FromBrief)
	cmd := u.With("TERM=xterm").Command("dst", "run", "-w", "Work\n$ echo begun >file\n$ sleep 600")
	terminal, err := pty.Start(cmd)
	u.Must(err)
	defer terminal.Close()
	var screen []byte
	for buffer := make([]byte, 4096); !strings.Contains(string(screen), "sleep 600"); {
		n, err := terminal.Read(buffer)
		if screen = append(screen, buffer[:n]...); err != nil {
			t.Fatalf("%v after %q", err, screen)
		}
	}
	fmt.Fprint(terminal, "\x03")
	rest, _ := io.ReadAll(terminal) // it ends in an error when the program does
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("%v, want exit status 130", cmd.ProcessState)
	}
	u.Contains(string(screen), "/main  step 2  ", " s  $0.0")
	u.Contains(string(rest), "halted  1 file", "git dst resume")
	u.Contains(u.Run("dst", "diff"), "+begun")
}

func TestTheNextCommandRecoversFromAKilledSupervisor(t *testing.T) {
	t.Parallel()
	for i, kind := range []string{"auto", "copy"} {
		t.Run(kind, func(t *testing.T) {
			u := newProject(t, scripted.FromBrief)
			u.Run("dst", "config", "set", "workspace", kind)
			marker := fmt.Sprintf("600.%d%d", os.Getpid(), i)
			u.Write("../plan.toml", "[[deliverables]]\nid = 'a'\nscope = '.'\nbrief = '''Work\n$ echo begun >file; rm README\n$ sleep "+marker+"'''\n"+
				"[[deliverables]]\nid = 'b'\nbrief = '@say ok'\n")
			killWhen(u, marker, "run", "-w", "--max-workers", "1", "--plan", "../plan.toml")
			// As after a restart: no cache is left.
			u.Run("sh", "-c", "chmod -R u+rwx $HOME/.local/state/git-dst/*/cache; rm -r $HOME/.local/state/git-dst/*/cache")

			out, _ := u.Command("dst", "status").CombinedOutput()
			u.Contains(string(out), "its supervisor died", "/a  failed  2 files +1 -1", "s  $0.0", "/b  halted")
			id := string(u.Tasks()[0].ID)
			u.Contains(u.Run("dst", "diff", id+"/a"), "+begun", "-hello")
			// The dead process's slot is free, and both can go on.
			u.Contains(u.Run("dst", "resume", "--no-wait", "--max-workers", "1", id+"/b"), "/b  ready")
			u.Contains(u.Run("dst", "rework", id+"/a", "Finish\n$ echo ended >>file"), "/a  ready  2 files +2 -1")
		})
	}
}

func TestRequestCutShortByACrashCountsAtItsMost(t *testing.T) {
	u := newProject(t, scripted.FromBrief)
	cmd := u.Start(u.Command("dst", "run", "@sleep 1m"))
	u.Eventually("the provider is asked", func() bool { return len(u.Provider.Requests()) > 0 })
	harness.Kill(cmd)
	u.Contains(u.Run("dst", "show"), "failed", "at most $0.0", "1 request")
}

// killWhen starts git-dst, and kills it once its sandbox runs 'sleep marker'.
func killWhen(u harness.User, marker string, args ...string) {
	u.T.Helper()
	cmd := u.Start(u.Command("dst", args...))
	u.Eventually("it sleeps", func() bool { return running(marker) })
	harness.Kill(cmd)
	u.Eventually("the sandbox is gone", func() bool { return !running(marker) })
}

func TestChecksCutShortAreCompletedWithoutTheModel(t *testing.T) {
	t.Parallel()
	for i, command := range []string{"resume", "check"} {
		t.Run(command, func(t *testing.T) {
			u := newProject(t, scripted.FromBrief)
			marker := fmt.Sprintf("2.%d%d", os.Getpid(), i)
			killWhen(u, marker, "run", "-w", "--check", "test -f /tmp/worker || sleep "+marker, "Work\n$ touch file /tmp/worker")
			asked := len(u.Provider.Requests())
			u.Run("dst", command)
			u.Contains(u.Run("dst", "status"), "ready  1 file +0 -0  checks passed")
			if more := len(u.Provider.Requests()) - asked; more != 0 {
				t.Errorf("it made %d requests", more)
			}
		})
	}
}

func TestFeedbackSurvivesACrash(t *testing.T) {
	var crashed atomic.Bool
	marker := fmt.Sprint("601.", os.Getpid())
	u := newProject(t, func(r scripted.Request) scripted.Step {
		if strings.Contains(r.Prompt, "Use tabs") && !crashed.Load() {
			return scripted.Step{Shell: "sleep " + marker}
		}
		return scripted.Step{Say: "I used spaces."}
	})
	u.Run("dst", "run", "Work")
	killWhen(u, marker, "rework", "Use tabs")
	crashed.Store(true)
	u.Run("dst", "rework")
	requests := u.Provider.Requests()
	u.Contains(string(requests[len(requests)-1].Body), "I used spaces.", "Use tabs")
}

func TestTwentyProcessesShareTheSlotsInOrder(t *testing.T) {
	const processes, slots = 20, 3
	var mu sync.Mutex
	var active, most int
	everyoneQueued := make(chan struct{})
	u := newProject(t, func(scripted.Request) scripted.Step {
		mu.Lock()
		active++
		most = max(most, active)
		mu.Unlock()
		<-everyoneQueued
		time.Sleep(30 * time.Millisecond)
		mu.Lock()
		defer mu.Unlock()
		active--
		return scripted.Step{Say: "ok"}
	})
	other := u.In(filepath.Join(u.Dir, "..", "other"))
	u.Run("git", "clone", "-q", ".", other.Dir)
	projects := []harness.User{u, other}
	u.Run("dst", "config", "set", "max_workers", fmt.Sprint(slots))
	commands := make([]*exec.Cmd, processes)
	for i := range commands {
		commands[i] = projects[i%2].Command("dst", "run", "--json", "Work")
		commands[i].Stdout = new(strings.Builder)
		u.Start(commands[i])
	}
	// A ticket's number is its place in its project's line, and its lock tells whose it is.
	var tickets []string
	u.Eventually("all have tickets", func() bool {
		tickets, _ = filepath.Glob(filepath.Join(u.StateDir(), "queue/projects/*/*.slot"))
		mu.Lock()
		defer mu.Unlock()
		return len(tickets) == processes && active == slots && !slices.ContainsFunc(commands, func(cmd *exec.Cmd) bool { return ticketOf(cmd) == "" })
	})
	slices.SortFunc(commands, func(a, b *exec.Cmd) int { return strings.Compare(ticketOf(a), ticketOf(b)) })
	close(everyoneQueued)

	started := map[string][]time.Time{}
	for _, cmd := range commands {
		var result status.Task
		if err := cmd.Wait(); err != nil || json.Unmarshal([]byte(fmt.Sprint(cmd.Stdout)), &result) != nil {
			t.Fatalf("%v\n%s", err, cmd.Stdout)
		}
		var details []status.Detail
		u.Decode(u.In(cmd.Dir).Run("dst", "show", "--json", string(result.ID)), &details)
		started[cmd.Dir] = append(started[cmd.Dir], details[0].Attempt.Started)
	}
	if most != slots || !slices.IsSortedFunc(started[u.Dir], time.Time.Compare) || !slices.IsSortedFunc(started[other.Dir], time.Time.Compare) {
		t.Errorf("%d ran at once, want %d; in queue order they started at %v", most, slots, started)
	}
}

func ticketOf(cmd *exec.Cmd) string {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", cmd.Process.Pid))
	for _, descriptor := range descriptors {
		info, _ := os.ReadFile(descriptor)
		if file, _ := os.Readlink(strings.Replace(descriptor, "fdinfo", "fd", 1)); strings.HasSuffix(file, ".slot") && strings.Contains(file, "/projects/") && strings.Contains(string(info), "WRITE") {
			return file
		}
	}
	return ""
}

func TestWhenCancelRacesLaunchExactlyOneWins(t *testing.T) {
	u := newProject(t, scripted.FromBrief)
	for round := range 12 {
		brief := fmt.Sprint("Round ", round, ".")
		u.Write("../plan.toml", fmt.Sprintf("[[deliverables]]\nbrief = '''%s\n$ sleep 600'''", brief))
		id, _, _ := strings.Cut(u.Run("dst", "plan", "../plan.toml"), " ")
		launch := u.Start(u.Command("dst", "run", "--task", id))
		time.Sleep(time.Duration(round*round) * time.Millisecond)
		u.Run("dst", "cancel", id)
		_ = launch.Wait() // which must not be left running

		all := u.Tasks()
		work := all[slices.IndexFunc(all, func(t status.Task) bool { return string(t.ID) == id })].Deliverables[0]
		paid := slices.ContainsFunc(u.Provider.Requests(), func(r scripted.Request) bool { return strings.Contains(r.Prompt, brief) })
		if work.State != task.Cancelled || work.Attempts > 1 || paid && work.Attempts == 0 {
			t.Errorf("round %d: %s after %d attempts; a request was made: %v", round, work.State, work.Attempts, paid)
		}
	}
}

func TestFinishedWorkLeavesNoWorkspaces(t *testing.T) {
	u := newProject(t, scripted.FromBrief)
	var plan strings.Builder
	for i := range 40 {
		fmt.Fprintf(&plan, "[[deliverables]]\nscope = 'file%d'\nchecks = 'test -f file%[1]d'\nbrief = '$ touch file%[1]d'\n", i)
	}
	u.Write("../plan.toml", plan.String())
	u.Run("dst", "run", "-w", "--plan", "../plan.toml")
	for pattern, most := range map[string]int{"attempts/*": 0, "supervisors/*": 0, "cache/*/scratch/*": 0, "cache/*/views/*/tree": 2 + 16 + 8, "cache/*/idle-trees/*": 8} {
		if left, _ := filepath.Glob(filepath.Join(u.StateDir(), "*", pattern)); len(left) > most {
			t.Errorf("%d are left of %s", len(left), pattern)
		}
	}
	u.Contains(u.Run("dst", "accept"), "40 worker results accepted")
}
