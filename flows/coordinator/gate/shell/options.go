package shell

import (
	"slices"
	"strings"
)

// arguments is a command line, taken apart as getopt does.
type arguments struct {
	options  map[string]string // by name, without dashes
	operands []string
}

// parse takes apart args, in which the options named in valued, a list
// separated by spaces, have a value.
func parse(args []string, valued string) arguments { return parseUntil(args, valued, false) }

// parseLeading stops at the first operand, as programs that run another do.
func parseLeading(args []string, valued string) arguments { return parseUntil(args, valued, true) }

func parseUntil(args []string, valued string, stop bool) arguments {
	a := arguments{options: map[string]string{}}
	takesValue := strings.Fields(valued)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		var name, value string
		switch {
		case arg == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case strings.HasPrefix(arg, "--"):
			name, value, _ = strings.Cut(arg[2:], "=")
		case len(arg) > 1 && arg[0] == '-':
			for value = arg[1:]; value != "" && !slices.Contains(takesValue, name); {
				name, value = value[:1], value[1:]
				a.options[name] = ""
			}
		case stop:
			a.operands = args[i:]
			return a
		default:
			a.operands = append(a.operands, arg)
			continue
		}
		if value == "" && slices.Contains(takesValue, name) && !strings.HasSuffix(arg, "=") && i+1 < len(args) {
			i++
			value = args[i]
		}
		a.options[name] = value
	}
	return a
}

// has reports whether any of the options in names, a list separated by spaces, is given.
func (a arguments) has(names string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		_, ok := a.options[name]
		return ok
	})
}

// value returns the value of the first of names that has one.
func (a arguments) value(names string) string {
	for name := range strings.FieldsSeq(names) {
		if value := a.options[name]; value != "" {
			return value
		}
	}
	return ""
}

// after returns the operands that follow the first n.
func (a arguments) after(n int) []string { return a.operands[min(n, len(a.operands)):] }

// files returns the operands less the first, which is a pattern or a script
// unless one of the named options gave that.
func (a arguments) files(given string) []string {
	if a.has(given) {
		return a.operands
	}
	return a.after(1)
}
