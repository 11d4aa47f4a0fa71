package cli

import (
	"errors"
	"flag"
	"strconv"
	"strings"
	"time"

	"git-dst/flows/settings"
)

// commonFlags declares --path and --json.
func (a *app) commonFlags(fs *flag.FlagSet) {
	a.pathFlag(fs)
	a.jsonFlag(fs)
}

// commonFlagWords returns how many of the first args make up --path or --json: none, one or two.
func commonFlagWords(args []string) int {
	switch name, _, hasValue := strings.Cut(args[0], "="); {
	case name == "--path" && !hasValue:
		return min(2, len(args))
	case name == "--path", name == "--json":
		return 1
	}
	return 0
}

func (a *app) pathFlag(fs *flag.FlagSet) {
	fs.StringVar(&a.dir, "path", a.dir, "work in the repository at `DIR`")
}

func (a *app) jsonFlag(fs *flag.FlagSet) { fs.BoolVar(&a.json, "json", false, "print JSON") }

// switchFlag declares a boolean flag for which =false is not the same as leaving it out.
// It calls set only if the flag is given.
func switchFlag(fs *flag.FlagSet, name, usage string, set func(on bool)) {
	fs.Var(&switchValue{set: set}, name, usage)
}

type switchValue struct {
	on  bool
	set func(on bool)
}

func (*switchValue) IsBoolFlag() bool { return true }

func (s *switchValue) String() string { return strconv.FormatBool(s.on) }

func (s *switchValue) Set(value string) (err error) {
	if s.on, err = strconv.ParseBool(value); err != nil {
		return errors.New("it must be true or false")
	}
	s.set(s.on)
	return nil
}

// listFlag declares a flag that may be repeated.
func listFlag(fs *flag.FlagSet, name, usage string) *[]string {
	var list []string
	fs.Func(name, usage+"; may be repeated", func(value string) error {
		list = append(list, value)
		return nil
	})
	return &list
}

func durationFlag(fs *flag.FlagSet, name, usage string) *time.Duration {
	var d time.Duration
	fs.Func(name, usage, func(value string) (err error) {
		d, err = settings.ParseDuration(value)
		return err
	})
	return &d
}

// settingFlags declares a flag for each of some settings, and returns those that get set.
func settingFlags(fs *flag.FlagSet, keys ...string) settings.Flags {
	usages := map[string]string{
		"access":           "what workers may do, a `LEVEL` of auto, read-only or full-access",
		"check_timeout":    "stop a check after `TIME`",
		"delegation_level": "how much to delegate, a `LEVEL` of auto, 25, 50 or 75",
		"effort":           "how hard the model thinks, a `LEVEL` such as auto, low, medium, high or max",
		"max_cost":         "cap each attempt at `USD`",
		"max_task_cost":    "cap the task at `USD`",
		"max_workers":      "run at most `N` workers at once in this project, 1 to 64",
		"model":            "use the model `NAME`",
		"provider":         "use the provider `NAME`",
		"runtime":          "the worker's `PROGRAM`: builtin, codex or claude",
		"team":             "offer the roles of the team `NAME`",
	}
	flags := settings.Flags{}
	for _, key := range keys {
		fs.Func(strings.ReplaceAll(key, "_", "-"), usages[key], func(value string) error {
			flags[key] = value
			return nil
		})
	}
	return flags
}

// allSettingFlags is settingFlags for every setting that has a flag.
func allSettingFlags(fs *flag.FlagSet) settings.Flags {
	return settingFlags(fs, "access", "check_timeout", "delegation_level", "effort", "max_cost", "max_task_cost", "max_workers", "model", "provider", "runtime", "team")
}

// first returns the first argument, or nothing if it was left out.
func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
