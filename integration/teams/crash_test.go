package teams_test

import (
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
	"git-dst/routing/money"
)

// crashed returns a user whose command was killed while the provider worked on the brief
// "Hang" or on a blocker. The request's worst case took all that was left of a $0.015 cap.
func crashed(t *testing.T, settings string, args ...string) user {
	h := newHold(t)
	u := newUser(t, func(r scripted.Request) scripted.Step {
		if briefed(r, "Hang") || briefed(r, "An engineer is blocked") {
			h.wait()
		}
		return scripted.FromBrief(r)
	}, settings)
	u.Dst(0, "", "config", "set", "max_task_cost", "0.015")
	command := u.Start(u.Command("dst", args...))
	h.await(u)
	harness.Kill(command)
	h.release()
	return u
}

func TestARequestCutOffByACrashIsChargedAtItsMost(t *testing.T) {
	const roles = "[roles.lead]\nmax_depth = 2\nadvisor = \"brain\"\n"
	for name, args := range map[string][]string{
		"an advisor":         {"ask", "brain", "Hang"},
		"a planner":          {"team", "Hang"},
		"a child":            {"ask", "lead", "Lead" + delegate("worker", "Hang")},
		"an advisory child":  {"ask", "lead", "Lead" + delegate("brain", "Hang")},
		"a worker's consult": {"ask", "lead", "Lead" + call("consult", "problem", "Stuck")},
	} {
		t.Run(name, func(t *testing.T) {
			u := crashed(t, roles, args...)
			asked := len(u.Provider.Requests())
			u.Dst(0, "supervisor died", "status")
			if s := u.Tasks()[0].Spend; s.Requests != asked || s.Estimated != 1 || s.Cost < 14_990 || s.Cost > 15*money.Dollar/1000 {
				t.Fatalf("after %d requests the task has spent %+v", asked, s.Spend)
			}
			u.Dst(0, "deepseek-flash", "show")
			u.Dst(70, `spending cap reached: the task has spent \$0.015 of`, "rework", "Again")
			if more := len(u.Provider.Requests()) - asked; more > 0 {
				t.Errorf("%d more requests were sent", more)
			}
		})
	}
}

func TestAConsultCutOffByACrashCountsTowardsItsDay(t *testing.T) {
	u := crashed(t, "", "consult", "Stuck")
	u.Dst(70, `the day's consulting has spent \$0.015 of its \$0.015`, "consult", "Another snag")
	// It used no turn, so the blocker is asked at the lower effort again.
	u.Dst(0, "advised", "consult", "--max-task-cost", "1", "Stuck")
	u.asked(u.Provider, "deepseek-flash high", "deepseek-flash high")
}
