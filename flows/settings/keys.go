package settings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/scope"
	"git-dst/flows/settings/tomledit"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
	"git-dst/routing"
)

// key is one setting, bound to its field.
type key struct {
	name  string
	value value
}

// keys is the table of settings, in the order shown.
func (s *Settings) keys() []key {
	return []key{
		{"enabled", boolean{&s.Enabled}},
		{"delegation_level", choice(&s.Level, routing.Levels()...)},
		{"access", choice(&s.Access, Auto, ReadOnly, FullAccess)},
		{"effort", choice(&s.Effort, slices.Insert(provider.Efforts(), 0, Auto)...)},
		{"gate", choice(&s.Gate, "enforce", "advise")},
		{"max_workers", integer{&s.MaxWorkers, 1, 64}},
		{"provider", text{&s.Provider, keyword}},
		{"model", text{&s.Model, nonBlank}},
		{"runtime", choice(&s.Runtime, worker.Builtin, worker.Codex, worker.Claude)},
		{"team", text{&s.Team, keyword}},
		{"max_cost", dollars{&s.MaxCost}},
		{"max_task_cost", dollars{&s.MaxTaskCost}},
		{"max_tokens", integer{&s.MaxTokens, 1, math.MaxInt32}},
		{"checks", list[string]{&s.Checks, nonBlank}},
		{"check_timeout", duration{&s.CheckTimeout}},
		{"prepare", text{&s.Prepare, anyText}},
		{"dirty", boolean{&s.Dirty}},
		{"withhold", list[string]{&s.Withhold, scope.CleanRule}},
		{"expose", list[string]{&s.Expose, scope.Clean}},
		{"workspace", choice(&s.Workspace, Auto, "overlay", "copy")},
		{"sandbox.mounts", list[string]{&s.Sandbox.Mounts, hostPath}},
		{"sandbox.sockets", list[string]{&s.Sandbox.Sockets, hostPath}},
		{"sandbox.env", list[string]{&s.Sandbox.Env, variable}},
		{"sandbox.ports", list[int]{&s.Sandbox.Ports, port}},
		{"sandbox.service", text{&s.Sandbox.Service, anyText}},
		{"sandbox.memory_mib", integer{&s.Sandbox.MemoryMiB, 64, math.MaxInt32}},
		{"sandbox.processes", integer{&s.Sandbox.Processes, 32, 1 << 22}},
	}
}

// IsKey reports whether name is a setting's.
func IsKey(name string) bool {
	return slices.ContainsFunc(new(Settings).keys(), func(k key) bool { return k.name == name })
}

func (s *Settings) lookup(name string) (value, error) {
	keys := s.keys()
	if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
		return keys[i].value, nil
	}
	var names []string
	for _, k := range keys {
		names = append(names, k.name)
	}
	if table, rest, _ := strings.Cut(name, "."); IsKey(rest) {
		return nil, misplaced(rest, table)
	}
	if name == verifyTable || isVerifyRule(name) {
		return nil, fmt.Errorf("%q is misplaced; the [%s] table belongs in a project's %s", name, verifyTable, CommittedFile)
	}
	return nil, fmt.Errorf("unknown key %q; %s, providers.NAME.…, roles.NAME.…, teams.NAME.…", name, fault.Choices(names))
}

// misplaced is the error for a setting that was added to the end of a file, and so to its last table.
func misplaced(name, table string) error {
	return fmt.Errorf("%q is not a key of [%s]; move it above the first table", name, table)
}

// set gives a key a value from a file or a command line.
func (s *Settings) set(name string, raw any, origin string) error {
	v, err := s.lookup(name)
	if err == nil {
		err = v.set(raw)
	}
	s.origins[name] = origin
	return err
}

// Entry is a setting as it is shown.
type Entry struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Origin string `json:"origin"`
}

// Literal returns the value as a settings file would have it.
func (e Entry) Literal() string { return literal(e.Value) }

// Entries lists every setting.
func (s *Settings) Entries() []Entry {
	var entries []Entry
	for _, k := range s.keys() {
		entries = append(entries, Entry{k.name, k.value.get(), s.Origin(k.name)})
	}
	return slices.Concat(entries, s.tableEntries("providers", s.Providers), s.roleEntries())
}

// Get returns one setting.
func (s *Settings) Get(name string) (Entry, error) {
	key := tomledit.ParseKey(name)
	for _, e := range s.Entries() {
		if found := tomledit.ParseKey(e.Key); len(found) == len(key) && editor.HasPrefix(found, key) {
			return e, nil
		}
	}
	return Entry{}, fault.NotFound.Errorf("%q has no value, or is not a key", name).Next(next.ConfigShow.On().With(next.Effective).Saying("to list them"))
}
