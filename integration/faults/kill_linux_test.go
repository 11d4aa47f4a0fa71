package faults_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/isolate/scripted"
)

// killsPerProject keeps each repository small, and has some kills fall on a project's first command.
const killsPerProject = 10

// inputFile, if a victim writes it, is the standard input of the command to be killed.
const inputFile = "../input"

// A victim prepares the n'th round, calls kill once with the arguments of
// git-dst, and checks what it alone promises.
type victim func(p project, n int, kill func(args ...string) (printed string))

func TestKill(t *testing.T) {
	t.Parallel()
	kills, seed := number(t, "DST_TEST_KILLS", 2), number(t, "DST_TEST_SEED", 1)
	for name, round := range map[string]victim{
		"run": killRun, "plan": killPlan, "gc": killGC, "hook": killAgentHook, "git-hook": killHook, "push": killPush,
		"accept": killAccept, "accept-commit": killAcceptCommit,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := killer{random: rand.New(rand.NewPCG(uint64(seed), 0)), span: 100 * time.Millisecond}
			for batch := 0; batch*killsPerProject < kills; batch++ {
				t.Run(strconv.Itoa(batch), func(t *testing.T) {
					p := newProject(t, scripted.FromBrief)
					p.Run("dst", "config", "set", "workspace", workspaceKinds[(seed+batch)%2])
					for n, goal := 1, min(k.kills+killsPerProject, kills); k.kills < goal && !t.Failed(); n++ {
						round(p, n, func(args ...string) string { return k.kill(p, args) })
					}
				})
			}
			t.Logf("%d kills", k.kills)
		})
	}
}

func number(t testing.TB, variable string, otherwise int) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(otherwise)))
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	return n
}

// killer kills a command at a moment within span, which follows how long the command takes.
type killer struct {
	random *rand.Rand
	span   time.Duration
	kills  int // of commands that had not ended
}

// kill also runs the next command, and checks what must hold after any crash.
func (k *killer) kill(p project, args []string) string {
	p.T.Helper()
	before := p.recorded()
	var out strings.Builder
	cmd := p.Command("dst", args...)
	input, _ := os.ReadFile(filepath.Join(p.Dir, inputFile)) // most commands take none
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &out, &out
	p.Start(cmd)
	started, delay := time.Now(), time.Duration(k.random.Float64()*float64(k.span))
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	timer.Stop()
	switch {
	case !cmd.ProcessState.Exited():
		k.kills, k.span = k.kills+1, k.span*5/4
	case err != nil:
		p.T.Fatalf("%q: %v\n%s", args, err, &out)
	default:
		k.span = time.Since(started)
	}
	next, ok := p.try("status")
	if !ok {
		p.T.Fatalf("status, after %q was killed at %v:\n%s", args, delay, next)
	}
	p.awaitQuiet()
	p.fsck()
	after := p.recorded()
	for _, record := range before {
		if !slices.Contains(after, record) {
			p.T.Fatalf("killing %q at %v lost %s", args, delay, record)
		}
	}
	return out.String()
}

// recorded lists the ledger's events and the results.
func (p project) recorded() (ids []string) {
	for _, clone := range p.Clones() {
		ids = append(ids, strings.Fields(p.Run("git", "--git-dir", clone, "rev-list", "--glob=refs/dst/ledge[r]", "--glob=refs/dst/results", "--glob=refs/dst/logs"))...)
	}
	return ids
}

// find returns the task of change(n).
func (p project) find(n int) (status.Task, bool) {
	all := p.Tasks()
	if i := slices.IndexFunc(all, func(t status.Task) bool { return t.Deliverables[0].Title == fmt.Sprintf("Change %d.", n) }); i >= 0 {
		return all[i], true
	}
	return status.Task{}, false
}

func killRun(p project, n int, kill func(...string) string) {
	before, asked := p.files(), len(p.Provider.Requests())
	printed := kill("run", "-w", "--check", "test -d src", change(n))
	if after := p.files(); after != before {
		p.T.Fatalf("the user's files became:\n%s", after)
	}
	requests := p.Provider.Requests()[asked:]
	t, found := p.find(n)
	if !found {
		if len(requests) > 0 {
			p.T.Fatal("a request was paid for, and there is no task")
		}
		return
	}
	state := t.Deliverables[0].State
	if state == task.Running || state == task.Queued || strings.Contains(printed, "  ready  ") && state != task.Ready {
		p.T.Fatalf("it is %s, after printing:\n%s", state, printed)
	}
	if len(requests) > 1 { // the worker had written its files
		p.Contains(p.Run("dst", "diff", string(t.ID)), fmt.Sprintf("added-%d/file", n), "src/7/file")
	}
}

func killPlan(p project, n int, kill func(...string) string) {
	file := fmt.Sprintf("../plan-%d.toml", n)
	p.Write(file, fmt.Sprintf("[[deliverables]]\nbrief = '''%s'''\n[[deliverables]]\nbrief = 'Look'\n", change(n)))
	printed := kill("plan", file)
	if t, found := p.find(n); found && len(t.Deliverables) != 2 || !found && printed != "" {
		p.T.Fatalf("the task is %+v, after printing:\n%s", t, printed)
	}
	p.Run("dst", "plan", file)
	if got := len(p.Tasks()); got != n {
		p.T.Fatalf("%d plans made %d tasks", n, got)
	}
}

func killGC(p project, n int, kill func(...string) string) {
	p.Run("dst", "run", "-w", change(n)) // on whatever the last collection left
	before := p.Run("dst", "diff")
	p.Contains(before, fmt.Sprintf("added-%d/file", n), "-0")
	kill("gc")
	if after := p.Run("dst", "diff"); after != before {
		p.T.Fatalf("the result became:\n%s", after)
	}
}

// killAgentHook kills the hook that ends a turn, which writes the session's record to the ledger.
func killAgentHook(p project, n int, kill func(...string) string) {
	if n == 1 {
		p.Run("dst", "init", "--access", "full-access", "claude")
		p.Write("src/main.go", "package main\n")
		p.CommitAll()
	}
	send := func(event string) {
		p.Write(inputFile, fmt.Sprintf(`{"session_id":"%d","cwd":%q,"hook_event_name":%s}`, n, p.Dir, event))
	}
	answer := func(event string) string {
		send(event)
		return p.Sh(`git dst hook --runtime claude <"$0"`, inputFile)
	}
	const stop, read = `"Stop"`, `"PreToolUse","tool_name":"Bash","tool_use_id":"%d","tool_input":{"command":"cat src/main.go"}`
	answer(`"UserPromptSubmit","prompt":"Look"`)
	answer(fmt.Sprintf(read, 1))
	before := len(p.recorded())
	send(stop)
	kill("hook", "--runtime", "claude")
	p.Contains(answer(fmt.Sprintf(read, 2)), `"deny"`) // the first look is not forgotten
	if answer(stop); len(p.recorded()) == before {
		p.T.Fatal("the turn has no record")
	}
}

// ready has a worker make change(n), and returns the user's files without it and with it.
func (p project) ready(n int) (before, after string) {
	p.Write("notes", fmt.Sprintln("staged", n))
	p.Run("git", "add", "notes")
	p.Run("dst", "run", "-w", change(n))
	p.Sh("rm -rf ../expected; mkdir ../expected; cp -R * ../expected; cd ../expected; " + changeScript(n))
	return p.files(), project{p.In(p.Dir + "/../expected")}.files()
}

// landed fails unless the files and the ledger agree that the result is wholly in, or wholly out.
func (p project) landed(n int, before, after string) bool {
	p.T.Helper()
	t, _ := p.find(n)
	state := t.Deliverables[0].State
	if now := p.files(); now != map[task.State]string{task.Ready: before, task.Accepted: after}[state] {
		p.T.Fatalf("it is %s, and the files are:\n%s", state, now)
	}
	return state == task.Accepted
}

func killAccept(p project, n int, kill func(...string) string) {
	before, after := p.ready(n)
	if printed := kill("accept"); !p.landed(n, before, after) {
		if printed != "" {
			p.T.Fatalf("nothing landed, after printing:\n%s", printed)
		}
		p.Run("dst", "accept")
		p.landed(n, after, after)
	}
	p.CommitAll()
}

func killAcceptCommit(p project, n int, kill func(...string) string) {
	before, after := p.ready(n)
	kill("accept", "--commit")
	p.landed(n, before, after)
	if t, _ := p.find(n); p.Run("git", "show", "HEAD:src/0/file") != strconv.Itoa(n) {
		p.Run("dst", "accept", "--commit", t.Deliverables[0].ID)
	}
	if got, want := p.Sh("git rev-list --count HEAD; git status --porcelain"), fmt.Sprint(n+1, "\nA  notes"); got != want {
		p.T.Fatalf("commits and status are:\n%s\nwant:\n%s", got, want)
	}
	p.Run("dst", "verify", "--repair", "HEAD~..HEAD")
	p.noted(".git", n)
}

// noted fails unless a repository has the receipts of change(n) on HEAD.
func (p project) noted(gitDir string, n int) {
	p.T.Helper()
	p.Contains(p.Run("git", "--git-dir", gitDir, "notes", "--ref=dst", "show", "HEAD"), fmt.Sprintf("added-%d/file", n))
}

func killHook(p project, n int, kill func(...string) string) {
	p.Run("dst", "run", "-w", change(n))
	p.Run("dst", "accept")
	p.Sh("git add -A; echo Subject | tee ../message >../expected; git dst git-hook prepare-commit-msg ../expected message")
	hook := []string{"git-hook", "prepare-commit-msg", "../message", "message"}
	if n%2 == 0 {
		kill(hook...)
		p.Sh(`test "$(cat ../message)" = Subject || cmp ../message ../expected`)
	}
	p.Run("dst", hook...)
	p.Sh("git commit -q -F ../message")
	if n%2 == 1 {
		kill("git-hook", "post-commit")
	}
	p.Run("dst", "verify", "--repair", "HEAD~..HEAD")
	p.noted(".git", n)
}

func killPush(p project, n int, kill func(...string) string) {
	if n == 1 {
		p.Sh("git init -q --bare ../origin; git remote add origin ../origin")
	}
	p.Run("dst", "run", "-w", change(n))
	p.Run("dst", "accept", "--commit")
	p.Run("git", "push", "-q", "origin", "main")
	kill("push", "origin")
	p.Run("dst", "push", "origin")
	p.Run("git", "--git-dir", "../origin", "fsck", "--strict", "--no-dangling")
	p.noted("../origin", n)
	p.noted(".git", n)
}

// A slow hook makes certain what chance seldom finds: Git outlives the accept that started it.
func TestACommitThatOutlivesAcceptIsNotUndoneByTheIndex(t *testing.T) {
	t.Parallel()
	p := newProject(t, scripted.FromBrief)
	p.ready(1)
	p.Write(".git/hooks/pre-commit", "#!/bin/sh\nread -r _ _ _ accept _ </proc/$PPID/stat\nrm $0\nkill -9 $accept\n"+
		"for i in $(seq 600); do test -e ../asked && break; sleep 0.05; done\n")
	p.Run("chmod", "+x", ".git/hooks/pre-commit")
	if err := p.Command("dst", "accept", "--commit").Run(); err == nil {
		t.Fatal("it was not killed")
	}
	p.Sh("git dst status; touch ../asked")
	p.awaitQuiet()
	p.Run("dst", "status")
	if t, _ := p.find(1); p.Run("git", "show", "HEAD:src/0/file") != "1" {
		p.Run("dst", "accept", "--commit", t.Deliverables[0].ID)
	}
	if got := p.Sh("git rev-list --count HEAD; git status --porcelain"); got != "2\nA  notes" {
		t.Errorf("commits and status are:\n%s", got)
	}
}
