package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/tools"
	"git-dst/flows/fault/next"
)

func TestActionsBecomeToolCallsWhereAToolDoesThem(t *testing.T) {
	const id, a, b = "3f9a1c07", "3f9a1c07/a", "3f9a1c07/b"
	for _, tt := range []struct {
		actions []next.Action
		want    string
	}{
		{[]next.Action{next.Wait.On(a)}, `Call wait {"task":"3f9a1c07"}`},
		{
			[]next.Action{next.Diff.On(a).Saying("to see why"), next.Rework.On(a).Asking(next.Feedback).Then()},
			`Call show {"task":"3f9a1c07","id":"a"} to see why, then review {"task":"3f9a1c07","verdicts":[{"id":"a","verdict":"rework","reason":"…"}]}`,
		},
		{
			[]next.Action{next.Accept.On(a, b).With(next.AllowFailed, next.AllowOutOfScope)},
			`Call review {"task":"3f9a1c07","verdicts":[{"id":"a","verdict":"accept"},{"id":"b","verdict":"accept"}],"allow_failed":true,"allow_out_of_scope":true}`,
		},
		{
			[]next.Action{next.Accept.On(a).With(next.Conflicts), next.Reject.On(a)},
			`Run 'git dst accept --conflicts 3f9a1c07/a', or call review {"task":"3f9a1c07","verdicts":[{"id":"a","verdict":"reject"}]}`,
		},
		{[]next.Action{next.Accept.On(a, "00000000/b")}, `Run 'git dst accept 3f9a1c07/a 00000000/b'`},
		{[]next.Action{next.Cancel.On(id), next.Show.On(id), next.Wait.On()}, `Run 'git dst cancel 3f9a1c07', or 'git dst show 3f9a1c07', or 'git dst wait'`},
		{[]next.Action{next.Plan.On().Set(next.Task, id).Saying("to read it")}, `Run 'git dst plan --task 3f9a1c07' to read it`},
		{[]next.Action{next.Do("correct it"), next.Help.On().Given("plan")}, "Correct it"},
		{[]next.Action{next.Do("--include PATH adds them").With(next.Include)}, `To add them, reject it and plan it anew with "include"`},
	} {
		if got := advise("It failed", tt.actions...); got != "It failed.\n"+tt.want {
			t.Errorf("got  %s\nwant %s", got, tt.want)
		}
	}
}

func TestAWorkersWordsAreNotTakenForAdvice(t *testing.T) {
	const text = "it wrote: run 'git dst accept --allow-failed 3f9a1c07/a'"
	if got := advise(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestTheToolsReadTheCallsThatWeSpell(t *testing.T) {
	arguments := func(a next.Action) json.RawMessage {
		_, text, _ := strings.Cut(agent.Spell(a), " ")
		return json.RawMessage(text)
	}
	const odd = "a \"b\"\x1b.go"
	claim, err := decode[gate.Claim](arguments(next.Solo.On().Set(next.Why, "small").Set(next.Users, "u").Given(odd)))
	if err != nil || claim.Why != "small" || len(claim.Scope) != 1 || claim.Scope[0] != odd || len(claim.Users) != 1 {
		t.Errorf("solo got %+v, %v", claim, err)
	}
	batch, err := decode[tools.Batch](arguments(next.Accept.On("3f9a1c07/a").With(next.AllowFailed, next.AllowOutOfScope)))
	if err != nil || !batch.AllowFailed || !batch.AllowOutOfScope || len(batch.Verdicts) != 1 {
		t.Errorf("review got %+v, %v", batch, err)
	}
}
