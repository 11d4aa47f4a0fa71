package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
)

// narrow applies the committed file, which anyone who can commit may have written.
func (s *Settings) narrow(data []byte) error {
	team := defaults()
	unset := func(key string) bool { return s.origins[key] == "" }
	// Each rule takes the team's value if it may, and reports whether it did.
	rules := map[string]func() bool{
		"access":        func() bool { return team.Access == ReadOnly && assign(&s.Access, ReadOnly) },
		"max_cost":      func() bool { return lower(&s.MaxCost, team.MaxCost) },
		"max_task_cost": func() bool { return lower(&s.MaxTaskCost, team.MaxTaskCost) },
		"max_tokens":    func() bool { return lower(&s.MaxTokens, team.MaxTokens) },
		"max_workers":   func() bool { return lower(&s.MaxWorkers, team.MaxWorkers) },
		"check_timeout": func() bool { return lower(&s.CheckTimeout, team.CheckTimeout) },
		"checks":        func() bool { return unset("checks") && assign(&s.Checks, team.Checks) },
		"prepare":       func() bool { return unset("prepare") && assign(&s.Prepare, team.Prepare) },
		"withhold":      func() bool { return assign(&s.Withhold, append(s.Withhold, team.Withhold...)) },
	}
	return walk(data, TeamFile, func(d *document, name string, p toml.Primitive) error {
		if name == "verify" {
			return nil // 'git dst verify' reads it, from the start of its range
		}
		rule, ok := rules[name]
		if !ok {
			valid := append(slices.Sorted(maps.Keys(rules)), "verify")
			return d.refuse(p, fmt.Errorf("a committed file cannot set %q; %s", name, fault.Choices(valid)))
		}
		err := team.decodeKey(d, name, p, TeamFile)
		if err == nil && rule() {
			s.origins[name] = TeamFile
		}
		return err
	})
}

func assign[T any](field *T, value T) bool {
	*field = value
	return true
}

func lower[T cmp.Ordered](field *T, value T) bool { return value < *field && assign(field, value) }
