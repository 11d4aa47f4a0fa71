package agent

// Moment is a point in an agent's work at which it calls a hook.
type Moment string

// The moments that we listen to.
const (
	SessionStart Moment = "SessionStart"
	Prompt       Moment = "UserPromptSubmit"
	ToolCall     Moment = "PreToolUse"
	Stop         Moment = "Stop"
)

// Moments lists the moments that we listen to.
func Moments() []Moment { return []Moment{SessionStart, Prompt, ToolCall, Stop} }

// Event is what a hook is told.
type Event struct {
	Moment     Moment
	Session    string
	Subagent   string // empty for the coordinator itself
	Dir        string
	Transcript string
	Planning   bool // the agent is in a mode where it may only read, and so cannot register a plan

	Resumed      bool // the session starts with all that its model was told before
	Notification bool // the prompt is news of background work, not the user's request
	Paused       bool // the Stop only waits for work that will wake the agent when it ends
	Continued    bool // the Stop follows one that was blocked

	CallID string
	Call   Call
}

// Call is what a tool call asks for. Paths are as the agent gave them. A call
// that only waits, lists or controls asks for nothing.
type Call struct {
	Reads   []string
	Writes  []string
	Command string // a shell command line
	Prompt  string // what a native subagent is told to do
	Message bool   // Prompt is for an agent that is already running
	Ours    bool   // it calls our MCP server
}

// Reply is the answer to an event. The zero Reply lets the agent go on.
type Reply struct {
	Denial  string // refuses a tool call, or sends the agent back to work at Stop
	Context string // is added to what the model reads
	Notice  string // is shown to the user
}
