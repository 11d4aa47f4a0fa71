package gate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/agent"
	"git-dst/flows/gate/shell"
	"git-dst/flows/settings"
	"git-dst/gitstate/project"
)

// usersOnly is the commands that widen access, or that switch the gate off. A
// rule is the words of a command, then the flags that it is harmless without.
const usersOnly = `config set
off
detach
hooks remove
hook
auth set
auth remove
approve
routing configure
routing import
setup -provider -model -with-sandbox
init -access -gate
run GRANTS
worker GRANTS
rework GRANTS
resume GRANTS`

// grants is the flags by which the user gives a task more than the settings do.
const grants = "-access -w -delegation-level -max-cost -max-task-cost -max-workers -provider -model -include -dirty"

// guard denies what only the user may do. It holds even while the gate only advises.
func (s *session) guard(e shell.Effects) (denial string) {
	for _, command := range e.Commands {
		if reserved(command, s.settings.MayWrite()) {
			return fmt.Sprintf("Only the user may change access, limits or the gate. Ask them to run this in their own terminal: %.300q", strings.Join(command, " "))
		}
	}
	for _, path := range slices.Concat(e.Writes, e.Sweeps) {
		if guarded(s.desk.Project, path) {
			return fmt.Sprintf("%q holds the state or settings of git dst or its hooks, which only the user may edit. Tell them what to change.", path)
		}
	}
	return ""
}

func guarded(p *project.Project, path string) bool {
	places := []string{settings.StateDir(), settings.ConfigDir(), filepath.Join(p.CommonDir, "config")}
	for _, r := range agent.Runtimes() {
		places = append(places, r.HooksFile(), r.ServersFile())
		for _, name := range r.ProjectSettings() {
			places = append(places, filepath.Join(p.Root, name))
		}
	}
	actual := resolve(path)
	touches := func(path, place string) bool {
		return within(path, place) || within(place, path) && !within(p.Root, path)
	}
	return slices.ContainsFunc(places, func(place string) bool {
		// Resolving every place is slow, and a file in the project has the plan to guard it.
		return touches(path, place) || touches(actual, place) || !within(actual, p.Root) && touches(actual, resolve(place))
	})
}

func reserved(command []string, mayWrite bool) bool {
	switch program, args := command[0], command[1:]; program {
	case "git-dst":
		return reservedOfOurs(args, mayWrite)
	case "claude", "codex":
		return len(args) > 2 && args[0] == "mcp" && args[1] == "remove" && slices.Contains(args, agent.Server)
	case "git-config":
		i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "dst.id") || strings.EqualFold(arg, "dst") })
		return i >= 0 && (i < len(args)-1 || slices.ContainsFunc(args, func(arg string) bool {
			return strings.Contains(arg, "unset") || strings.HasSuffix(arg, "-section")
		}))
	}
	return false
}

func reservedOfOurs(args []string, mayWrite bool) bool {
	var words, flags []string
	for i, arg := range args {
		name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case !strings.HasPrefix(arg, "-"):
			if i == 0 || strings.TrimLeft(args[i-1], "-") != "path" {
				words = append(words, arg)
			}
		case name == "h" || name == "help":
			return false
		case (name == "w" || name == "access") && mayWrite, name == "access" && (value == "read-only" || slices.Contains(args, "read-only")):
		default:
			flags = append(flags, "-"+name)
		}
	}
	for rule := range strings.Lines(usersOnly) {
		command, harmful, _ := strings.Cut(strings.Replace(strings.TrimSpace(rule), "GRANTS", grants, 1), " -")
		if strings.HasPrefix(strings.Join(words, " ")+" ", command+" ") {
			return harmful == "" || slices.ContainsFunc(strings.Fields("-"+harmful), func(flag string) bool { return slices.Contains(flags, flag) })
		}
	}
	return false
}
