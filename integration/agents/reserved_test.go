package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"git-dst/integration/harness"
)

// wantReserved checks, for each command line, whether the hook leaves it to the user.
func wantReserved(u harness.User, want bool, commands ...string) {
	u.T.Helper()
	for _, command := range commands {
		reply := hook(u, event(u, "PreToolUse", fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q}`, command)))
		if strings.Contains(reply, "Only the user may") != want || !want && reply != "" {
			u.T.Errorf("%s: the reply is %q", command, reply)
		}
	}
}

func TestOnlyTheUserWidensAccess(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "claude", "--gate", "advise", "--access", "read-only")
	wantReserved(u, true,
		"git dst config set --project --access full-access", "git-dst off", "git dst --path . detach", "env -i sh -c 'git -C . dst hooks remove'",
		"git dst run -w x", "git dst worker --access=full-access x", "git dst run x --max-cost 9", "git dst run x --check-timeout 99h", "git dst init --gate advise",
		"git dst ask -w coder x", "git dst team -w x", "git dst team --yes x", "git dst ask --team sol-luna brain x", "git dst consult --provider p", "git dst demo --with-sandbox", "git dst on",
		"git dst run --access full-access read-only", "git dst run -w -- -h", "git dst run --check -h -w x", "git dst run --check --path -w x",
		"git dst init --access full-access", "git dst $(cat verb) --max-cost 9", "git dst run --$(cat flag) -w x")
	wantReserved(u, false,
		"git dst config show", "git dst hooks status", "git dst init", "git dst off -h", `git dst run --access read-only "config set"`, "git dst diff -w",
		"git dst roles --model m", "git dst routing recommend --access full-access -", "echo git dst off", "git dst", "git dst stauts --all", "git dst $(cat verb) --json")

	// A switch that is off grants nothing. To any other flag, "false" or "0" is a value.
	wantReserved(u, false, "git dst run -w=false x", "git dst run --dirty=false x", "git dst run --dirty=0 x", "git dst team --yes=F x", "git dst demo --with-sandbox=false")
	for _, flags := range []string{"-w=true", "-w=false -w", "-w false", "--dirty", "--dirty=1", "--include=false", "--max-cost=0"} {
		wantReserved(u, true, "git dst run "+flags+" x")
	}

	u.Run("dst", "config", "set", "--project", "access", "full-access")
	wantReserved(u, false, "git dst run -w x")
	wantReserved(u, true, "git dst run -w --path ../other x")
}
