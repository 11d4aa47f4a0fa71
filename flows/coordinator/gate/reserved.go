package gate

import (
	"slices"
	"strconv"
	"strings"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/settings"
)

const (
	// usersOnly is the commands that widen access, or that switch the gate.
	usersOnly = "config set,config unset,on,off,adopt,detach,hooks remove,hook,sandbox,auth set,auth remove,approve,routing configure,routing import"
	// A flag that overrides a setting is a grant, as these are. A grant is the user's on
	// every command but those that only report, so that a new flag or command is covered too.
	grants  = "include yes with-sandbox"
	reports = "auth status,roles,routing recommend,diff,blame,show,log"
	// switches are the grants that =false turns off. To any other flag, "false" or "0" is a value.
	switches = "w dirty yes with-sandbox"
)

// reserved reports whether only the user may run a command.
func reserved(command []string, mayWrite bool) bool {
	switch program, args := command[0], command[1:]; program {
	case "git-dst":
		return reservedOfOurs(args, mayWrite)
	case "git-config":
		i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "dst.id") || strings.EqualFold(arg, "dst") })
		return i >= 0 && (i < len(args)-1 || slices.ContainsFunc(args, func(arg string) bool {
			return strings.Contains(arg, "unset") || strings.HasSuffix(arg, "-section")
		}))
	}
	return slices.ContainsFunc(coordinator.All(), func(c agent.Coordinator) bool { return c.RemovesServer(command) })
}

func reservedOfOurs(args []string, mayWrite bool) bool {
	words, options := separate(args)
	isOneOf := func(commands string) bool {
		return slices.ContainsFunc(strings.Split(commands, ","), func(command string) bool {
			return strings.HasPrefix(strings.Join(words, " ")+" ", command+" ")
		})
	}
	// After another flag, -h may be only a value.
	if isOneOf(reports) || len(options) > 0 && (options[0].name == "h" || options[0].name == "help") {
		return false
	}
	// What is granted here is not granted in another project.
	mayWrite = mayWrite && !slices.ContainsFunc(options, func(o option) bool { return o.name == "path" })
	return isOneOf(usersOnly) || slices.ContainsFunc(options, func(o option) bool { return o.widens(mayWrite) })
}

// option is a flag of one of our commands.
type option struct{ name, value string }

// separate takes our command line apart, knowing only the values that matter here.
func separate(args []string) (words []string, options []option) {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
			continue
		}
		name, value, given := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !given && (name == "path" || name == "access") && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			i++
			value = args[i]
		}
		options = append(options, option{name, value})
	}
	return words, options
}

func (o option) widens(mayWrite bool) bool {
	if on, err := strconv.ParseBool(o.value); err == nil && !on && slices.Contains(strings.Fields(switches), o.name) {
		return false
	}
	switch o.name {
	case "w", "access":
		return !mayWrite && o != option{"access", string(settings.ReadOnly)}
	case "effort", "runtime": // the caps and the sandbox hold whichever is chosen
		return false
	}
	return settings.IsKey(strings.ReplaceAll(o.name, "-", "_")) || slices.Contains(strings.Fields(grants), o.name)
}
