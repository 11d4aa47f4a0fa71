package gate

import (
	"encoding/json"
	"fmt"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/task"
)

// The calls that a denial spells out. Routing gives each of these deliverables to whom it is meant for.
const (
	features = `"coupling":"local","clarity":"clear","risk":"low"}`
	writing  = `"deliverables":[{"id":"NAME","brief":"…","scope":["PATH"],"checks":["COMMAND"],"features":{"operation":"fix",` + features + `}]`

	planCall     = "plan {" + writing + "}"
	researchCall = `plan {"deliverables":[{"id":"NAME","kind":"research","brief":"…","scope":["PATH"],"acceptance":["…"],` +
		`"features":{"operation":"review",` + features + `}]}`
	nativeCall = `plan {"deliverables":[{"id":"NAME","kind":"research","brief":"…","executor":"native-agent","delegation_reason":"…",` +
		`"native_exception":{"code":"explicit_user_request","evidence":"…"}}]}`
	questionCall = `solo {"why":"a question"}`
)

func reviseCall(id task.ID) string { return fmt.Sprintf(`plan {"task":%q,%s}`, id, writing) }

func soloCall(paths ...string) string { return `solo {"why":"…","scope":` + list(paths) + "}" }

func (p deliverable) reviewCall(verdict task.Event) string {
	return agent.ReviewCall(p.task.ID, verdict, p.Name)
}

// verdictCall is the likeliest verdict on a worker's finished attempt, and then the others.
func (p deliverable) verdictCall() string {
	if a := p.Last(); p.State == task.Ready && a.Checks.Outcome() != task.ChecksFailed && a.OutOfScope == 0 {
		return p.reviewCall(task.Accept) + ", or rework, or reject to do it yourself"
	}
	return p.reviewCall(task.Rework) + ", or reject to do it yourself"
}

// list quotes paths, which may hold anything, for a call.
func list(paths []string) string {
	const most = 20
	text, _ := json.Marshal(paths[:min(len(paths), most)]) // strings always encode
	return string(text)
}
