package gate_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/codex"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

func TestOneLookBeforeAPlan(t *testing.T) {
	f := setUp(t)
	f.passes(f.read("README.md"), f.read("/etc/x.go"), f.read("build/x.go"), f.bash("git status; ls src; go test ./... 2>/dev/null; cat .gitignore"))

	first := f.callEvent("Read", "file_path", "main.go")
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() { f.says(f.send(agent.ToolCall, first).Context, "Plan before you dig") })
	}
	wg.Wait()
	f.denies(f.bash("rg New"), `solo {"why":"a question"}`, `plan {"deliverables"`)
	f.denies(f.call("Grep", "path", "src"), "no plan yet")
	f.passes(f.read("AGENTS.md"), f.bash("git dst status"), f.call("collaborationwait_agent", "id", "x"))

	f.solo()
	f.prompt("<task-notification>done")
	f.passes(f.read("main.go"))
	f.denies(f.write("main.go"), "No plan authorizes")

	f.prompt("another request")
	f.says(f.read("main.go").Context, "Plan before you dig")
	f.judge(f.plan(ownMain), "own", task.Done)
	f.passes(f.read("main.go"))
}

func TestOfConcurrentLooksOnePasses(t *testing.T) {
	f := setUp(t)
	replies := make(chan agent.Reply)
	for range 8 {
		e := f.callEvent("Read", "file_path", "main.go")
		go func() { replies <- f.send(agent.ToolCall, e) }()
	}
	passed := 0
	for range 8 {
		if (<-replies).Denial == "" {
			passed++
		}
	}
	if passed != 1 {
		t.Errorf("%d passed", passed)
	}
}

func TestSmallTasksStaySmall(t *testing.T) {
	f := setUp(t)
	f.denies(f.bash("echo x >main.go 2>/dev/null"), `solo {"why":"…","scope":["main.go"]}`)
	f.passes(f.write("build/out"), f.write("/tmp/scratch"), f.write(".git/COMMIT_EDITMSG"))
	for _, scope := range []string{".", "./", "src/..", "*", "**/*.go", "../x", f.event.Dir, "a b c d e f"} {
		if _, err := gate.Solo(t.Context(), f.repo, "one", gate.Claim{Why: "small", Scope: strings.Fields(scope)}); err == nil {
			t.Errorf("%s was taken for a small scope", scope)
		}
	}
	if denial := f.bash("touch {1..6}.go").Denial; !strings.Contains(denial, "plan {") || strings.Contains(denial, "solo {") {
		t.Errorf("the denial must name only a call that would work: %s", denial)
	}
	f.solo("src")
	f.passes(f.bash("touch src/{1..5}.go"), f.write("src/1.go"), f.bash("find src -exec sed -i s/a/b/ {} +"))
	f.denies(f.write("src/6.go"), "substantial")
	f.denies(f.write("srcs"), "No plan authorizes")
	f.prompt("next")
	f.denies(f.write("src/1.go"), "No plan authorizes")
}

func TestWritesFollowThePlan(t *testing.T) {
	f := setUp(t)
	id := f.plan(ownMain, `{"id":"glob","executor":"coordinator","scope":"docs/*.md"}`, `{"id":"r","kind":"review","executor":"coordinator","scope":"."}`)
	f.passes(f.write("main.go"), f.write("docs/new.md"))
	f.denies(f.bash("rm -r docs"), "No plan authorizes", fmt.Sprintf(`plan {"task":%q`, id))
	f.denies(f.call("apply_patch", "command", "*** Update File: main.go\n*** Move to: other.go"), `["other.go"]`)
	f.sh("ln -s ../README.md docs/link.md; ln -s ../new.go docs/dangling.md")
	f.denies(f.write("docs/link.md"), `["README.md"]`, "symbolic link")
	f.denies(f.write("docs/dangling.md"), `["new.go"]`)
	f.event.Session = "two"
	f.denies(f.write("main.go"), "No plan authorizes")
}

func TestAWorkersScopeIsNotDuplicated(t *testing.T) {
	f := setUp(t)
	older := f.plan(workerInSrc)
	f.plan(`{"id":"own","executor":"coordinator","scope":"."}`)
	f.solo("src/a.go")
	f.denies(f.write("src/a.go"), string(older)+"/w", "wait {")
	f.denies(f.bash("git checkout ."), string(older)+"/w")
	f.denies(f.bash("git ls-files | xargs sed -i s/a/b/"), "named files")
	f.finish(older, "src/a.go")
	f.denies(f.write("src/b.go"), `"verdict":"accept"`)
	f.judge(older, "w", task.Accept)
	f.passes(f.write("src/b.go"))
}

func TestWhatAWorkerWaitsForOrFailedAtIsTheCoordinators(t *testing.T) {
	f := setUp(t)
	id := f.plan(`{"id":"api","executor":"coordinator","scope":"src/a.go"}`, `{"id":"w","brief":"b","scope":"src","needs":"api"}`)
	f.passes(f.write("src/a.go"))
	f.judge(id, "api", task.Done)
	f.finish(id, "src/b.go")
	f.denies(f.write("src/a.go"), "/w")
	f.judge(id, "w", task.Reject)
	f.passes(f.write("src/b.go"))

	f.prompt("next")
	f.judge(f.plan(workerInSrc), "w", task.Cancel)
	f.denies(f.write("src/b.go"), "No plan authorizes")
}

func TestProtectedScopeWritesOnlyExactFiles(t *testing.T) {
	f := setUp(t)
	id := f.plan(workerInSrc, `{"id":"own","executor":"coordinator","scope":["main.go","idle.go"]}`,
		`{"id":"design","kind":"architecture","scope":".","decision_artifacts":["docs/design.md","docs/soft.md","docs/hard.md"]}`,
		`{"id":"join","kind":"integration","scope":".","integration_of":["w","own"],"write_scope":["src/a.go","src/b.go","main.go","idle.go"]}`)
	f.sh("ln -s ../README.md docs/soft.md; ln README.md docs/hard.md; ln -s design.md docs/other.md")
	f.passes(f.write("docs/design.md"))
	f.denies(f.write("new.go"), "protected work")
	f.denies(f.write("docs/soft.md"), "symbolic link")
	f.denies(f.write("docs/other.md"), "symbolic link")
	f.denies(f.write("docs/hard.md"), "hard link")

	f.denies(f.write("src/a.go"), "/w")
	f.finish(id, "src/a.go")
	f.passes(f.write("src/a.go"))
	f.judge(id, "w", task.Accept)
	f.denies(f.write("src/b.go"), "protected work")

	f.sh("sleep 0.02; echo x >main.go")
	f.judge(id, "own", task.Done)
	f.passes(f.write("main.go"))
	f.denies(f.stop(), "own was written to after its verdict")
	f.judge(id, "own", task.Cancel)
	f.passes(f.write("main.go"))
	f.denies(f.write("idle.go"), "protected work")
}

func TestNativeAgentsNeedTheirMarker(t *testing.T) {
	f := setUp(t)
	f.denies(f.launch("look around"), "native_exception")
	f.event.Session = "two"
	foreign := markerOf(f.plan(nativeDocs), "n")
	f.event.Session = "one"
	id := f.plan(nativeDocs, workerInSrc, strings.NewReplacer(`"n"`, `"m"`, "docs", "web").Replace(nativeDocs))
	marker := markerOf(id, "n")

	f.denies(f.launch(marker), "read-only")
	f.set("access", "full-access")
	f.denies(f.launch("go"), marker)
	f.denies(f.call("SendMessage", "message", "and then"), marker)
	f.denies(f.launch(foreign), "no deliverable of this session")
	f.denies(f.launch(strings.TrimSuffix(marker, "]")), "no deliverable of this session")
	f.denies(f.launch(marker+foreign), "2 different markers")
	f.denies(f.launch(markerOf(id, "w")), "routed to the worker")

	sub := *f
	sub.event.Subagent = "child"
	sub.denies(sub.write("docs/a.md"), "outside the scope")
	e := f.callEvent("Agent", "prompt", "go "+marker)
	f.passes(f.send(agent.ToolCall, e), f.send(agent.ToolCall, e), f.call("SendMessage", "message", marker))
	e.Call.Prompt = markerOf(id, "m")
	f.denies(f.send(agent.ToolCall, e), "already made for")
	sub.passes(sub.write("docs/a.md"), sub.read("main.go"), sub.call("SendMessage", "message", "finished"))
	sub.denies(sub.write("web/a.js"), "outside the scope")
	sub.denies(sub.launch("a grandchild"), "marker")

	rival := f.plan(`{"brief":"b","scope":"web/a.js"}`)
	f.denies(f.launch(markerOf(id, "m")), string(rival))
	f.judge(id, "n", task.Done)
	f.denies(f.launch(marker), "already accepted")
}

func TestAMarkerHasTwoSpellings(t *testing.T) {
	f := setUp(t)
	f.set("access", "full-access")
	ours := markerOf(f.plan(nativeDocs), "n")
	peers := strings.Replace(ours, "[dst:", "[deepseek-team:", 1)
	f.passes(f.launch(ours), f.launch(peers), f.launch(ours+" "+peers), f.launch("Explain buf[dst:end] and m[dst:]. "+ours))
	f.denies(f.launch("Explain buf[dst:end]"), "needs a deliverable's marker", ours)
}

func TestOnlyTheUserEditsTheGatesSettings(t *testing.T) {
	f := setUp(t)
	f.set("gate", "advise")
	for _, command := range []string{
		"git config --unset dst.id", "git config dst.id x", "git config --remove-section dst", "claude mcp remove dst",
		"echo >>~/.config/git-dst/config.toml", "rm -r ~/.local", "rm " + f.repo.CoordinatorsFile(), "sed -i /dst/d .git/config",
		"git --git-dir " + f.repo.Clone.Dir + " update-ref -d refs/dst/ledger", "tee ~/.codex/hooks.json", "echo >.claude/settings.local.json",
	} {
		f.denies(f.bash(command), "the user may")
	}
	f.passes(f.bash("(cd .git; git gc); git config dst.id; cat ~/.claude/settings.json; touch ~/x ~/.claude/plans/p.md"))

	f.must(os.WriteFile(f.repo.SettingsFile(), []byte("["), 0o600))
	f.denies(f.bash("rm "+f.repo.CoordinatorsFile()), "cannot check")
}

func TestTheGateOnlyAdvises(t *testing.T) {
	for why, cause := range map[string]func(*fixture){
		"the user has set it":    func(f *fixture) { f.set("gate", "advise") },
		"plan mode":              func(f *fixture) { f.event.Planning = true },
		"provider is not set up": func(f *fixture) { f.must(os.WriteFile(f.repo.SettingsFile(), []byte(`provider = "nowhere"`), 0o600)) },
		"have no key": func(f *fixture) {
			f.must(os.WriteFile(f.repo.SettingsFile(), []byte(`provider = "DeepSeek"`), 0o600))
			f.Setenv("DEEPSEEK_API_KEY", "")
		},
		"middle of an operation": func(f *fixture) { f.sh("git rev-parse HEAD >.git/MERGE_HEAD") },
		"first commit": func(f *fixture) {
			f.passes(f.stop())
			f.sh("git checkout -q --orphan fresh")
			f.prompt("scaffold it")
		},
		"sandbox cannot start": func(f *fixture) {
			path := os.Getenv("PATH")
			f.Setenv("PATH", "")
			f.send(agent.SessionStart, f.event)
			f.Setenv("PATH", path)
		},
		"refuses the account": func(f *fixture) {
			id := f.plan(workerInSrc)
			f.change(id, "w", func(_ *task.Task, d *task.Deliverable) error {
				d.State, d.Attempts = task.Failed, []*task.Attempt{{Ended: time.Now(), Failure: &task.Failure{BadAccount: true}}}
				return nil
			})
			f.judge(id, "w", task.Cancel)
			f.passes(f.stop())
			f.prompt("then do it yourself")
		},
	} {
		t.Run(why, func(t *testing.T) {
			f := setUp(t)
			cause(f)
			f.says(f.write("main.go").Context, "Advice only", why, "No plan authorizes")
			f.passes(f.write("main.go"))
			f.sh("echo x >main.go")
			if reply := f.stop(); reply.Denial != "" {
				t.Errorf("Stop blocked: %s", reply.Denial)
			}
		})
	}
}

func TestInertUnlessAttachedAndOn(t *testing.T) {
	f := setUp(t)
	e := f.callEvent("Write", "file_path", "main.go")
	e.Moment = agent.ToolCall
	f.passes(gate.Gate{Agent: codex.Agent{}}.Answer(t.Context(), e, nil))

	root := f.event.Dir
	f.sh("cp -r . ~/copy")
	f.event.Dir, f.event.Session = os.Getenv("HOME")+"/copy", "two"
	f.passes(f.write("main.go"), f.stop(), f.bash("git config --unset dst.id"))
	f.denies(f.write(root+"/main.go"), "No plan authorizes", "git dst solo")

	f.set("enabled", "false")
	f.passes(f.write(root + "/main.go"))
}

func TestAFaultDeniesWritesAndNothingElse(t *testing.T) {
	f := setUp(t)
	e := f.event
	e.Moment = agent.ToolCall
	f.denies(claudesGate().Answer(t.Context(), e, errors.New("garbled")), "garbled")

	f.must(os.WriteFile(f.repo.Ledger.RefPath(ledger.Ref), nil, 0o600))
	f.denies(f.write("main.go"), "damaged", "git dst detach")
	f.passes(f.read("main.go"), f.bash("make"), f.write("/tmp/x"))
	for _, moment := range []agent.Moment{agent.SessionStart, agent.Prompt, agent.Stop} {
		if reply := f.send(moment, f.event); reply.Denial != "" || !strings.Contains(reply.Notice, "damaged") {
			t.Errorf("%s: %+v", moment, reply)
		}
	}
}

func TestALookReachesTheLedgerWithTheNextTransaction(t *testing.T) {
	f := setUp(t)
	wantLog := func(commits, looks int) {
		t.Helper()
		f.sh(fmt.Sprintf(`log() { git --git-dir %s log "$@" --ignore-missing %s; }
			test $(log --oneline | wc -l) = %d; test $(log | grep -c 'source inspection') = %d`, f.repo.Clone.Dir, ledger.Ref, commits, looks))
	}
	f.read("main.go")
	wantLog(0, 0)
	f.solo()
	f.passes(f.stop())
	wantLog(1, 1)

	f.prompt("one look is enough")
	f.read("main.go")
	f.passes(f.stop(), f.stop())
	wantLog(2, 2)
}

func TestCopyingIntoANewIgnoredDirectory(t *testing.T) {
	f := setUp(t)
	f.sh(`printf '/dist/\nout/*\n*.bak\n' >>.gitignore`)
	f.passes(f.bash("mkdir -p build && cp main.go build"), f.bash("cp -r src build"), f.bash("mv /tmp/made dist"), f.bash("rsync -a src/ out"),
		f.bash("cp -t src/build main.go"), f.bash("mkdir old; cp /tmp/a.bak old"))
	f.denies(f.bash("mv main.go build"), `["main.go"]`)
	f.denies(f.bash("cp -r src src/dist"), `["src/dist"]`)
	f.denies(f.bash("mkdir new && cp main.go new"), `["new/main.go"]`)
}

func TestOnlyTheCoordinatorCallsOurTools(t *testing.T) {
	f := setUp(t)
	f.denies(f.write("main.go"), "git dst solo")
	f.passes(f.call("mcp__dst__review", "task", "x"))
	if denial := f.write("main.go").Denial; strings.Contains(denial, "git dst solo") {
		t.Errorf("it has shown that it has the tools, and is told: %s", denial)
	}
	f.event.Subagent = "child"
	f.denies(f.call("mcp__dst__review", "task", "x"), "the coordinator's")
}

func TestAReplyFitsWhatAnAgentPassesOn(t *testing.T) {
	f := setUp(t)
	if n := len(f.bash("touch " + strings.Repeat("directory/", 300) + "{1..5}").Denial); n == 0 || n > 10_000 {
		t.Errorf("the denial has %d characters", n)
	}
}
