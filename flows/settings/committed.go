package settings

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
)

// loadTeam applies the team's file as HEAD has it, and as the work tree has it, so that
// a limit holds from when it is saved until its removal is committed.
func (s *Settings) loadTeam(from Sources) error {
	committed, err := Text(from.Committed)
	name := CommittedFile
	if len(from.WorkTrees) > 0 {
		working, workingErr := readWorking(filepath.Join(from.WorkTrees[0], CommittedFile))
		if workingErr != nil {
			return workingErr
		}
		if working != committed {
			name = "HEAD:" + CommittedFile
			if err := explain(s.narrow(working, CommittedFile, from, false), CommittedFile, working); err != nil {
				return err
			}
		}
	}
	if err == nil {
		err = s.narrow(committed, name, from, true)
	}
	if err = explain(err, name, committed); err != nil && name != CommittedFile {
		return fmt.Errorf("%w, and commit it", err)
	}
	return err
}

func readWorking(file string) (string, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	return readFile(file)
}

// teamKeys has, for each key of the team's file, a function that takes team's value
// into s if it may, and reports whether it did. Commands count only once committed.
func (s *Settings) teamKeys(team *Settings, committed bool) map[string]func() bool {
	mayRun := func(key string) bool { return committed && s.origins[key] == "" }
	return map[string]func() bool{
		"access":        func() bool { return team.Access == ReadOnly && assign(&s.Access, ReadOnly) },
		"max_cost":      func() bool { return lower(&s.MaxCost, team.MaxCost) },
		"max_task_cost": func() bool { return lower(&s.MaxTaskCost, team.MaxTaskCost) },
		"max_tokens":    func() bool { return lower(&s.MaxTokens, team.MaxTokens) },
		"max_workers":   func() bool { return lower(&s.MaxWorkers, team.MaxWorkers) },
		"check_timeout": func() bool { return lower(&s.CheckTimeout, team.CheckTimeout) },
		"checks":        func() bool { return mayRun("checks") && assign(&s.Checks, team.Checks) },
		"prepare":       func() bool { return mayRun("prepare") && assign(&s.Prepare, team.Prepare) },
		"withhold":      func() bool { return false }, // rules are added, not taken
	}
}

// narrow applies a text of the team's file, which anyone who can commit may have written.
func (s *Settings) narrow(text, origin string, from Sources, committed bool) error {
	if text == "" {
		return nil
	}
	team := defaults()
	keys := s.teamKeys(team, committed)
	err := walk(text, func(d *document, name string, p toml.Primitive) error {
		if name == verifyTable {
			return new(Verify).decode(d, p) // 'git dst verify' takes it from the start of its range
		}
		if err := checkTeamKey(name); err != nil {
			return d.refuse(p, err)
		}
		err := team.decodeKey(d, name, p, origin)
		if err == nil && keys[name]() {
			s.origins[name] = origin
		}
		return err
	})
	s.addRules(team.Withhold, origin, from.WorkTrees)
	return err
}

// checkTeamKey refuses a key that the team's file cannot have above its tables.
func checkTeamKey(name string) error {
	keys := slices.Sorted(maps.Keys(new(Settings).teamKeys(nil, false)))
	switch {
	case slices.Contains(keys, name):
		return nil
	case isVerifyRule(name):
		return fmt.Errorf("%q is misplaced; move it below [%s]", name, verifyTable)
	}
	return fmt.Errorf("a committed file cannot set %q; %s", name, fault.Choices(append(keys, verifyTable)))
}

func assign[T any](field *T, value T) bool {
	*field = value
	return true
}

func lower[T cmp.Ordered](field *T, value T) bool { return value < *field && assign(field, value) }
