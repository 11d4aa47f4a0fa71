package next

// Verb is something that git dst does. Its value is the name of the command.
type Verb string

// The verbs.
const (
	Accept           Verb = "accept"
	Rework           Verb = "rework"
	Reject           Verb = "reject"
	Cancel           Verb = "cancel"
	Done             Verb = "done"
	Show             Verb = "show"
	Diff             Verb = "diff"
	Log              Verb = "log"
	Status           Verb = "status"
	Wait             Verb = "wait"
	Run              Verb = "run"
	Resume           Verb = "resume"
	Halt             Verb = "halt"
	Check            Verb = "check"
	Plan             Verb = "plan"
	Approve          Verb = "approve"
	Discard          Verb = "discard"
	Team             Verb = "team"
	Roles            Verb = "roles"
	Solo             Verb = "solo"
	TurnOn           Verb = "on"
	Init             Verb = "init"
	Detach           Verb = "detach"
	Setup            Verb = "setup"
	Doctor           Verb = "doctor"
	GC               Verb = "gc"
	Adopt            Verb = "adopt"
	Help             Verb = "help"
	Push             Verb = "push"
	Fetch            Verb = "fetch"
	Verify           Verb = "verify"
	Blame            Verb = "blame"
	Completion       Verb = "completion"
	ReleaseVerify    Verb = "release verify"
	AuthSet          Verb = "auth set"
	ConfigSet        Verb = "config set"
	ConfigUnset      Verb = "config unset"
	ConfigShow       Verb = "config show"
	HooksInstall     Verb = "hooks install"
	HooksRemove      Verb = "hooks remove"
	SandboxInstall   Verb = "sandbox install"
	WorkspaceCheck   Verb = "workspace check"
	WorkspaceOpen    Verb = "workspace open"
	RoutingStats     Verb = "routing stats"
	RoutingBudget    Verb = "routing budget"
	RoutingConfigure Verb = "routing configure"
)

// OptionName names an option. Its value is the name of the flag.
type OptionName string

// The options.
const (
	Commit          OptionName = "commit"
	Message         OptionName = "m"
	Conflicts       OptionName = "conflicts"
	Allow           OptionName = "allow"
	AllowFailed     OptionName = "allow-failed"
	AllowOutOfScope OptionName = "allow-out-of-scope"
	Undo            OptionName = "undo"
	Ignored         OptionName = "ignored"
	Write           OptionName = "w"
	Task            OptionName = "task"
	CheckCommand    OptionName = "check"
	Include         OptionName = "include"
	PlanFile        OptionName = "plan"
	Why             OptionName = "why"
	Users           OptionName = "users"
	Runtime         OptionName = "runtime"
	Coordinator     OptionName = "coordinator"
	Dirty           OptionName = "dirty"
	All             OptionName = "all"
	Project         OptionName = "project"
	Git             OptionName = "git"
	Shared          OptionName = "shared"
	Gone            OptionName = "gone"
	DryRun          OptionName = "dry-run"
	Repair          OptionName = "repair"
	Offline         OptionName = "offline"
	Provider        OptionName = "provider"
	WithSandbox     OptionName = "with-sandbox"
	Global          OptionName = "global"
	Effective       OptionName = "effective"
	Access          OptionName = "access"
	Mode            OptionName = "mode"
	Waive           OptionName = "waive"
	Reason          OptionName = "reason"
	MonthlyBudget   OptionName = "monthly-experiment-budget-usd"
	ExperimentLimit OptionName = "per-experiment-limit-usd"
	Summary         OptionName = "summary"
	Revision        OptionName = "revision"
	Stdin           OptionName = "stdin"
	Detached        OptionName = "detach"
	Edit            OptionName = "edit"
)

// Blank is a kind of text that an action needs from the user.
type Blank string

// The blanks.
const (
	Feedback Blank = "FEEDBACK"
	Brief    Blank = "BRIEF"
	Changes  Blank = "CHANGES"
	Goal     Blank = "GOAL"
)
