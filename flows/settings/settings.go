// Package settings resolves each setting from flags, the user's two files and
// the project's committed file, and remembers where its value came from. It also
// edits the user's files, changing only what it is asked to.
package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/isolate/provider"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
	"git-dst/routing"
	"git-dst/routing/money"
	"git-dst/routing/role"
)

// CommittedFile is the committed settings file. It can loosen nothing.
const CommittedFile = ".dst.toml"

// Auto leaves a choice to the program or the plan.
const Auto = "auto"

// DefaultWorkers is max_workers where nothing sets it.
const DefaultWorkers = 8

// Access is what a worker may do to its copy of the tree.
type Access string

// The levels of access, besides Auto.
const (
	ReadOnly   Access = "read-only"
	FullAccess Access = "full-access"
)

// Settings are the values in force.
type Settings struct {
	Enabled     bool
	Level       routing.Level
	Access      Access
	Effort      provider.Effort
	Gate        string
	MaxWorkers  int
	Provider    string
	Model       string
	Runtime     worker.Runtime
	MaxCost     money.Amount // of an attempt
	MaxTaskCost money.Amount
	MaxTokens   int // of an attempt on a model that has no price
	// AllowUnpriced is set when the user's own files give max_tokens, and so accept a cap that is not in dollars.
	AllowUnpriced bool

	Checks       []string // for work that writes and names none
	CheckTimeout time.Duration
	Prepare      string
	Dirty        bool
	Withhold     []string // of all files together
	Rules        []Rule   // the same, ready to match
	Expose       []string
	Workspace    string
	Sandbox      Sandbox

	MachineWorkers int // the global max_workers, which bounds all projects together; 0 if there is none

	Providers map[string]provider.Provider
	Team      string // which roles are on offer
	Roles     role.Roster
	Teams     map[string]role.Roster

	origins map[string]string
	flags   Flags // as typed
}

// Sandbox is what the user adds to every sandbox.
type Sandbox struct {
	Mounts    []string
	Sockets   []string
	Env       []string
	Ports     []int
	Service   string
	MemoryMiB int
	Processes int
}

func defaults() *Settings {
	deepseek, openai := provider.DeepSeek(), provider.OpenAI()
	return &Settings{
		Enabled: true, Level: routing.LevelAuto, Access: Auto, Effort: Auto, Gate: "enforce", MaxWorkers: DefaultWorkers,
		Provider: deepseek.Name, Model: "deepseek-flash", Runtime: worker.Builtin,
		MaxCost: money.Dollar, MaxTaskCost: 5 * money.Dollar, MaxTokens: 20_000_000,
		CheckTimeout: 30 * time.Minute, Workspace: Auto, Sandbox: Sandbox{MemoryMiB: sandbox.DefaultMemory >> 20, Processes: sandbox.DefaultProcesses},
		Providers: map[string]provider.Provider{deepseek.Name: deepseek, openai.Name: openai},
		Team:      allRoles, Roles: role.Builtin(), Teams: role.Presets(),
		origins: map[string]string{},
	}
}

// Flags are settings given for one task, by key.
type Flags map[string]string

// Sources is where settings come from, besides the user's global file.
type Sources struct {
	ProjectFile string   // the user's own settings for this project; none if empty
	Committed   []byte   // the content of CommittedFile
	WorkTrees   []string // the top of this one, then of the main one; none outside a project
	Flags       Flags
}

// Load resolves the settings.
func Load(from Sources) (*Settings, error) {
	s := defaults()
	if err := s.load(GlobalFile(), from.WorkTrees); err != nil {
		return nil, err
	}
	if s.origins["max_workers"] != "" {
		s.MachineWorkers = s.MaxWorkers
	}
	if err := s.load(from.ProjectFile, from.WorkTrees); err != nil {
		return nil, err
	}
	s.AllowUnpriced = s.origins["max_tokens"] != "" // before the committed file can lower it
	if err := s.loadTeam(from); err != nil {
		return nil, err
	}
	s.flags = from.Flags
	for name, value := range s.flags {
		if err := s.set(name, value, "flag"); err != nil {
			return nil, fault.BadInput.Errorf("--%s: %w", strings.ReplaceAll(name, "_", "-"), err)
		}
	}
	for _, off := range []string{"DEEPSEEK_TEAM_DISABLED", "GIT_DST_DISABLED"} { // deepseek-team's name, and ours
		if value := routing.Keyword(os.Getenv(off)); value != "" && value != "0" && value != "false" {
			s.Enabled, s.origins["enabled"] = false, off
		}
	}
	return s, nil
}

// ConfigDir holds the user's global settings and keys.
func ConfigDir() string { return XDGDir("XDG_CONFIG_HOME", ".config") }

// GlobalFile is the user's settings for all projects.
func GlobalFile() string { return filepath.Join(ConfigDir(), "config.toml") }

// XDGDir is our directory in the one that an XDG variable names, or else in fallback under the home directory.
func XDGDir(variable, fallback string) string {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) { // the XDG specification says to ignore a relative path
		home, _ := os.UserHomeDir() // without one, the first write fails and names the path
		dir = filepath.Join(cmp.Or(home, "/nonexistent"), fallback)
	}
	return filepath.Join(dir, "git-dst")
}

// Origin says where a key's value came from.
func (s *Settings) Origin(key string) string { return cmp.Or(s.origins[key], "default") }

// Flagged reports whether any of some keys was given as a flag.
func (s *Settings) Flagged(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return s.flags[key] != "" })
}

// MayWrite reports whether workers may change files.
func (s *Settings) MayWrite() bool {
	return s.Access == FullAccess || s.Access == Auto && s.Level.FullAccess()
}

// EffortFor returns the effort that is asked of work for which a plan chose planned. Either may be nothing.
func (s *Settings) EffortFor(planned provider.Effort) provider.Effort {
	if s.Effort != Auto {
		return s.Effort
	}
	return planned
}

// CheckEnabled fails if delegation is off.
func (s *Settings) CheckEnabled() error {
	if s.Enabled {
		return nil
	}
	origin := s.Origin("enabled")
	off := fault.Off.Errorf("delegation is off, by %s", origin)
	switch {
	case origin == GlobalFile():
		return off.Next(next.TurnOn.On().With(next.Global), next.TurnOn.On().Saying("for this project"))
	case !filepath.IsAbs(origin): // a variable of the environment
		return off.Next(next.Do("unset it"))
	}
	return off.Next(next.TurnOn.On())
}
