package routing

// Executor says who does a deliverable.
type Executor string

// A plan may request any executor; Auto resolves to Worker or Coordinator.
const (
	Auto        Executor = "auto"
	Worker      Executor = "worker"
	Coordinator Executor = "coordinator"
	NativeAgent Executor = "native-agent" // a subagent of the coordinator's own runtime
)

// Executors lists every executor that a plan may request.
func Executors() []Executor { return []Executor{Auto, Worker, Coordinator, NativeAgent} }
