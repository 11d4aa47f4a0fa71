package route

import (
	"strings"
	"testing"

	"git-dst/flows/fault"
	"git-dst/routing"
	"git-dst/routing/experiment"
	"git-dst/routing/money"
)

// These words are in stored decisions, and are the "next" of their JSON.
func TestReasonsKeepTheirWords(t *testing.T) {
	const turnOn = "Name an executor, or run 'git dst routing configure --mode auto'."
	const seeStats = "Do it yourself; 'git dst routing stats' compares efforts and models."
	for code, want := range map[routing.Code]string{
		routing.RoutingDisabled: turnOn, routing.ModeNotAuto: turnOn,
		routing.InsufficientSavings: seeStats, routing.QualityBelowBar: seeStats,
		routing.WriteNeedsFullAccess: "The user can allow writes with 'git dst config set --project --access full-access'.",
		routing.ProtectedKind:        "Routing's own.",
	} {
		if got := advised(routing.Decision{Reasons: []routing.Reason{{Code: code, Next: "Routing's own."}}}).Reasons[0].Next; got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestAnOverruledObjectionSendsNoOneAway(t *testing.T) {
	poor := routing.Reason{Code: routing.QualityBelowBar, Message: "workers do poorly"}
	trial := advised(routing.Decision{Reasons: []routing.Reason{{Code: routing.RecoveryTrial}, poor}})
	if got := trial.Reasons[1].Next; got != "" {
		t.Errorf("a trial advises %q", got)
	}
	chosen := Decision{advised(routing.Decision{Requested: routing.Worker, Reasons: []routing.Reason{{Code: routing.ExplicitChoice}, poor}})}
	if text := chosen.String(); !strings.Contains(text, "workers do poorly. See 'git dst routing stats'.\n") {
		t.Errorf("an explicit choice is shown as\n%s", text)
	}
}

func TestARefusedExperimentNamesTheLimitToRaise(t *testing.T) {
	for limits, want := range map[[2]float64]string{
		{0, 0}:   "--monthly-experiment-budget-usd 5 --per-experiment-limit-usd 0.5",
		{5, 0}:   "--per-experiment-limit-usd 0.5",
		{0, 1}:   "--monthly-experiment-budget-usd 5",
		{5, 0.5}: "--per-experiment-limit-usd N",
		{0.5, 1}: "--monthly-experiment-budget-usd N",
	} {
		cfg := routing.Config{MonthlyExperimentBudgetUSD: limits[0], PerExperimentLimitUSD: limits[1]}
		err := budgetFault(new(experiment.Month).Reserve("a", money.Dollar, cfg))
		if actions := fault.ActionsOf(err); len(actions) != 1 || actions[0].Command() != "git dst routing configure "+want {
			t.Errorf("with the limits %v: %v, %v; want %s", limits, err, actions, want)
		}
	}
}
