package gate

import (
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
)

// soloOn is the action of taking on paths without a plan.
func soloOn(paths ...string) next.Action {
	return next.Solo.On().Set(next.Why, agent.Placeholder).Given(paths...)
}

func (d deliverable) wait() next.Action { return next.Wait.On(string(d.task.ID)) }

// verdicts is the likeliest verdict on a worker's finished attempt, and then the others.
func (d deliverable) verdicts() []next.Action {
	reject := next.Do("reject to do it yourself")
	if a := d.Last(); d.State == task.Ready && a.Checks.Outcome() != task.ChecksFailed && a.OutOfScope == 0 {
		return []next.Action{next.Accept.On(d.ref()), next.Do("rework"), reject}
	}
	return []next.Action{next.Rework.On(d.ref()), reject}
}

// asDstTool names the server, since a denial, unlike a tool's answer, may be the first that the model hears of it.
func asDstTool(a next.Action) (how, what string) { return "call the dst tool", agent.Spell(a) }

// callOneOf words a choice of actions as a sentence.
func callOneOf(actions ...next.Action) string { return next.Terms(asDstTool).Sentence(actions) }
