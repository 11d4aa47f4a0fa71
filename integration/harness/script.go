package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-dst/isolate/scripted"
	"git-dst/isolate/workspace"
)

// Scripts runs each .txtar file in dir as a parallel test, for a user whose provider is
// scripted.FromBrief. A script starts in $WORK/repo, which holds the archive's
// files under repo/. Its further commands are:
//
//	git ARGS...           run Git
//	dst ARGS...           run 'git dst'
//	exits N COMMAND...    run a program that must exit with status N
//	sh SCRIPT             run a shell script
//	need FILE             skip for want of a tool, or in CI fail
//	commit                commit everything, making a repository if need be
//	capture NAME REGEXP   set a variable to the first group matched in stdout
//	requests              print what the provider was asked, a line a request
//	eventually SCRIPT     repeat a shell script until it succeeds
//
// In the arguments of dst and exits, \n before a $ or @ directive is a line break.
// Any of our commands that they print as advice must exist, with its flags.
func Scripts(t *testing.T, dir string, env ...string) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:   dir,
		Setup: func(e *testscript.Env) error { return setUp(e, env) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"git": program("git"),
			"dst": program("git", "dst"),
			"sh": func(ts *testscript.TestScript, neg bool, args []string) {
				expect(ts, neg, ts.Exec("sh", "-ec", args[0]))
			},
			"commit":     program("sh", "-c", commitAll),
			"need":       need,
			"exits":      exits,
			"capture":    capture,
			"requests":   requests,
			"eventually": eventually,
		},
	})
}

type (
	providerKey struct{}
	testKey     struct{}
)

func setUp(e *testscript.Env, more []string) error {
	server, err := scripted.Start(scripted.FromBrief)
	if err != nil {
		return err
	}
	e.Defer(server.Close)
	home := filepath.Join(e.WorkDir, "home")
	e.Defer(func() { _ = workspace.RemoveAll(home) })
	e.Values[providerKey{}], e.Values[testKey{}] = server, e.T()
	vars, err := Environment(home, server.URL)
	e.Vars = append(append(e.Vars, vars...), "PROVIDER="+server.URL, "TOOLS="+Tools())
	e.Vars, e.Cd = append(e.Vars, more...), filepath.Join(e.WorkDir, "repo")
	return errors.Join(err, os.MkdirAll(e.Cd, 0o755))
}

func withBreaks(args []string) []string {
	expanded := make([]string, len(args))
	for i, arg := range args {
		expanded[i] = strings.ReplaceAll(arg, `\n$`, "\n$")
		expanded[i] = strings.ReplaceAll(expanded[i], `\n@`, "\n@")
	}
	return expanded
}

func program(name string, first ...string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		expect(ts, neg, ts.Exec(name, slices.Concat(first, withBreaks(args))...))
		checkPrinted(ts)
	}
}

func expect(ts *testscript.TestScript, neg bool, err error) {
	if neg && err == nil {
		ts.Fatalf("unexpected success")
	} else if !neg {
		ts.Check(err)
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	if args = withBreaks(args[1:]); args[0] == "dst" {
		args = append([]string{"git"}, args...)
	}
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[0], args[1:]...)); ok {
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
	checkPrinted(ts)
}

func checkPrinted(ts *testscript.TestScript) {
	ts.Check(checkAdvice(ts.ReadFile("stdout") + "\n" + ts.ReadFile("stderr")))
}

func need(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := os.Stat(args[0]); err != nil {
		Missing(ts.Value(testKey{}).(testing.TB), args[0])
	}
}

func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %#q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func requests(ts *testscript.TestScript, _ bool, _ []string) {
	out := ts.Stdout()
	for _, r := range ts.Value(providerKey{}).(*scripted.Server).Requests() {
		fmt.Fprintf(out, "%s model=%s effort=%s key=%s turn=%d prompt=%q\n", r.Wire, r.Model, r.Effort, r.Key, r.Turn, r.Prompt)
	}
}

func eventually(ts *testscript.TestScript, _ bool, args []string) {
	if !await(func() bool { return ts.Exec("sh", "-ec", args[0]) == nil }) {
		ts.Fatalf("still failing after a minute")
	}
}
