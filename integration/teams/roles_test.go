package teams_test

import (
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/scripted"
	"git-dst/isolate/wire"
)

func TestARequestNamesItsRolesModelAndEffort(t *testing.T) {
	u := newUser(t, scripted.FromBrief, `
[roles.Sage]
kind = " Advisory"
provider = "other"
model = "sage"
effort = "Medium"
persona = "You are terse."
max_tokens = 700

[roles.pro]
model = "deepseek-v4-pro"
tools = ["read", "search"]
`)
	u.Dst(0, "", "config", "set", "effort", "low") // the caller's, which no role inherits
	u.Dst(0, `^Forty-two\.\n\n✓ \w+/main  ready`, "ask", "sage", "What is it?\n@say Forty-two.")
	u.asked(u.other, "sage medium")
	if r := u.other.Requests()[0]; r.Key != otherKey || r.MaxOutput != 700 || strings.Contains(string(r.Body), `"tools"`) || !strings.Contains(string(r.Body), "You are terse.") {
		t.Errorf("the request, with key %s, was %s", r.Key, r.Body)
	}
	u.Dst(0, "sage on other, medium effort", "show")
	u.Dst(0, "Done", "ask", "--effort", "medium", "sage", "Well?")
	u.Dst(0, "Done", "run", "--effort", "auto", "--plan", u.plan(`deliverables = [{role = "sage", brief = "A", effort = "Medium"}]`))
	u.asked(u.other, "sage medium", "sage medium", "sage medium")

	for _, role := range []string{"brain", "coordinator", "worker", "pro"} {
		u.Dst(0, "Done", "ask", role, "Well?")
	}
	u.Dst(0, "Done", "ask", "--effort", "high", "--model", "deepseek-v4-pro", "brain", "Well?")
	u.asked(u.Provider, "deepseek-flash max", "deepseek-flash high", "deepseek-flash", "deepseek-v4-pro", "deepseek-v4-pro high")
	if tools := u.Provider.Requests()[3].Tools; !slices.Equal(tools, []string{"read", "search"}) {
		t.Errorf("pro has the tools %q", tools)
	}
	u.Dst(0, `sage +advisory  sage on other, medium effort.*deepseek-flash \(low, high, max\).*no key for openai.*swift \(low, high\)\n +plain\n`, "roles")
}

func TestNothingIsSubstituted(t *testing.T) {
	u := newUser(t, scripted.FromBrief, `
[roles]
ghost = {kind = "advisory", provider = "other", model = "sage-2"}
eager = {provider = "other", model = "swift", effort = "max"}
flat = {kind = "advisory", provider = "other", model = "plain", effort = "high"}
moved = {kind = "advisory", provider = "other"}
lonely = {advisor = "brian"}

[roles.middling]
kind = "advisory"
effort = "medium"
`)
	for role, want := range map[string]string{
		"ghost":    `no model "sage-2"; use one of sage, swift, plain`,
		"eager":    `swift has no effort "max"; use one of low, high`,
		"flat":     `no efforts for plain`,
		"lonely":   `its advisor "brian" is not an advisory role on offer`,
		"moved":    `no model "deepseek-flash"`,
		"middling": `no effort "medium"; use one of low, high, max`,
	} {
		u.Dst(78, want, "ask", role, "Well?")
	}
	u.Dst(0, `ghost .*cannot run: other: it has no model "sage-2"`, "roles")

	// No member of a plan starts unless all can.
	u.Dst(0, "Next: git dst approve", "plan", u.plan(`approval = true
deliverables = [{id = "a", role = "worker", brief = "A"}, {id = "b", role = "ghost", brief = "B", needs = "a"}]`))
	u.Dst(78, `no model "sage-2"`, "approve")
	u.asked(u.other)
	u.asked(u.Provider)

	u.Dst(0, "", "config", "set", "providers.other.models.plain.efforts", "high")
	u.Dst(0, "Done", "ask", "flat", "Well?")
	u.Dst(0, "", "config", "set", "roles.middling.effort", "")
	u.Dst(0, "Done", "ask", "middling", "Well?")
	u.asked(u.other, "plain high")
	u.asked(u.Provider, "deepseek-flash")
}

func TestAnAdvisorsReplyIsOnlyEverText(t *testing.T) {
	u := newUser(t, scripted.Steps(
		scripted.Step{Shell: "touch ran", Say: "Let me look."},
		scripted.Step{Say: "Half of", Fault: scripted.Truncated},
		scripted.Step{Say: " "},
		scripted.Step{Say: "Use a queue."},
	), "")
	u.Dst(70, `called the tool "shell", and an advisor has none; nothing was run`, "ask", "brain", "One")
	u.asked(u.Provider, "deepseek-flash max")
	u.Run("test", "!", "-e", "ran")
	u.Dst(70, "past the output limit", "ask", "brain", "Two")
	u.Dst(70, "the answer was empty", "ask", "brain", "Three")
	u.Dst(0, "Use a queue", "rework")
	u.Dst(0, "Use a queue", "rework", "Why?")
	u.Match(u.Provider.Requests()[4].Prompt, "Three.*You said: Use a queue.*Why")
}

func TestARoleWidensNothing(t *testing.T) {
	u := newUser(t, scripted.FromBrief, "[roles.bold]\naccess = \"full-access\"\n")
	u.Dst(78, "a role never grants any", "ask", "bold", "Write")
	u.Dst(78, "workers are read-only", "ask", "worker", "--scope", "a", "Write")
	u.Dst(64, "role reviewer cannot change files", "ask", "-w", "reviewer", "Write")
	u.Dst(64, "role brain cannot change files", "ask", "-w", "brain", "Write")
	u.Dst(70, "spending cap reached", "ask", "--max-cost", "0.00001", "brain", "Think")
	u.Dst(70, "spending cap reached", "consult", "--max-cost", "0.00001", "Stuck")
	u.asked(u.Provider)
	u.Dst(0, "Read-only file system", "ask", "--access", "auto", "--delegation-level", "75", "reviewer", "Write\n$ touch a")

	u.Write(".dst.toml", "[roles.worker]\nprovider = \"other\"\n")
	u.CommitAll()
	u.Dst(78, `a committed file cannot set "roles"`, "ask", "worker", "Read")
}

func TestATeamLimitsTheRolesOnOffer(t *testing.T) {
	u := newUser(t, scripted.FromBrief, `
[teams.pair]
worker = {}
brain = {provider = "other", model = "sage"}
`)
	u.Dst(64, `role "coordinator" is not on offer; use one of brain, worker\.`, "ask", "--team", "pair", "coordinator", "Well?")
	u.Dst(0, "Done", "ask", "--team", "pair", "brain", "Well?")
	u.asked(u.other, "sage max")
	u.Dst(78, `team "trio" is unknown; use one of pair, sol-luna, all, off`, "roles", "--team", "trio")
	u.Dst(0, "", "config", "set", "team", "off")
	u.Dst(69, "roles are off", "ask", "brain", "Well?")
	u.Dst(69, "roles are off", "team", "Build it")
	u.Dst(0, "Done", "run", "Well?")
}

// The scripted provider refuses these models' tools on Chat Completions, and wants their reasoning back.
func TestTheBuiltInTeamSpeaksItsProvidersWire(t *testing.T) {
	u := newUser(t, scripted.FromBrief, "[providers.openai]\nbase_url = \"OTHER\"\nkey_env = \"OTHER_KEY\"\n")
	u.Dst(0, "", "config", "set", "team", "sol-luna")
	u.Dst(0, "Done", "ask", "brain", "Well?")
	u.Dst(0, "Done", "ask", "coordinator", "Well?")
	u.Dst(0, `2 files \+2`, "ask", "-w", "worker", "Write\n$ echo a >a"+call("delegate", "role", "worker", "task", "Copy\n$ cp a b")+call("consult", "problem", "Stuck"))
	const luna = "gpt-5.6-luna max"
	u.asked(u.other, "gpt-5.6-sol max", "gpt-5.6-sol high", luna, luna, luna, luna, luna, "gpt-5.6-sol medium", luna)
	u.Dst(0, `3 files \+3`, "rework", "More\n$ cp b c")
	for _, r := range u.other.Requests() {
		if r.Wire != wire.Responses || !strings.Contains(string(r.Body), `"store":false`) {
			t.Errorf("a request on the %s wire: %s", r.Wire, r.Body)
		}
	}
}
