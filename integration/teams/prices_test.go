package teams_test

import (
	"testing"

	"git-dst/isolate/scripted"
)

func TestTheBuiltInTeamIsCappedInDollars(t *testing.T) {
	u := newUser(t, scripted.FromBrief, "[providers.openai]\nbase_url = \"OTHER\"\nkey_env = \"OTHER_KEY\"\n")
	u.Dst(0, "", "config", "set", "team", "sol-luna")
	u.Dst(0, `\$0.08\n`, "ask", "brain", "Well?\n@usage 10000 1000")
	u.Dst(0, `\$0.032\n`, "ask", "worker", "Well?\n@usage 100000 10000")
	u.Dst(70, "spending cap reached", "ask", "--max-cost", "0.01", "brain", "Well?")
}
