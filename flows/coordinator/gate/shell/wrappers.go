package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// run follows one simple command.
func (s *state) run(argv []string) {
	if len(argv) == 0 {
		return
	}
	switch name, args := filepath.Base(argv[0]), argv[1:]; name {
	case "cd", "pushd":
		s.cd(append(parse(args, "").operands, s.Get("HOME").Str)[0])
	case "popd":
		s.cd("-")
	case "read":
		for _, variable := range parse(args, "d n p t u").operands {
			s.vars[variable] = unknown
		}
	case "eval":
		s.script(strings.Join(args, " "))
	case "sh", "bash", "zsh", "dash":
		s.nested(parseLeading(args, "o O"))
	case "command", "builtin", "exec", "nohup", "setsid", "time":
		if a := parseLeading(args, ""); name != "command" || !a.has("v V") {
			s.run(a.operands)
		}
	case "nice", "stdbuf", "sudo":
		s.run(parseLeading(args, "n i o e u g").operands)
	case "timeout":
		s.run(parseLeading(args, "k s kill-after signal").after(1))
	case "env":
		a := parseLeading(args, "u C unset chdir")
		command := a.operands
		for len(command) > 0 && strings.Contains(command[0], "=") {
			command = command[1:]
		}
		s.in(a.value("C chdir")).run(command)
	case "xargs":
		s.xargs(parseLeading(args, "a d E I L n P s"))
	case "find":
		s.find(args)
	case "git":
		s.git(parseLeading(args, "C c git-dir work-tree"))
	default:
		s.Commands = append(s.Commands, append([]string{name}, args...))
		s.program(name, args)
	}
}

func (s *state) cd(dir string) {
	if dir == "-" {
		dir = cmp.Or(s.oldDir, unknown)
	}
	s.dir, s.oldDir = s.path(dir), s.dir
}

// in returns a subshell in dir, or in the same directory if dir is empty.
func (s *state) in(dir string) *state {
	sub := s.subshell()
	sub.cd(dir)
	return sub
}

// nested follows the script that another shell gets as an argument or on its input.
func (s *state) nested(a arguments) {
	sub := s.subshell()
	switch {
	case a.has("n"):
	case a.has("c") && len(a.operands) > 0:
		sub.script(a.operands[0])
	case len(a.operands) == 0:
		sub.stdin = ""
		sub.script(s.stdin)
	}
}

func (s *state) xargs(a arguments) {
	if placeholder := a.value("I"); placeholder != "" {
		s.subshell().run(replaced(a.operands, placeholder, unknown))
	} else if len(a.operands) > 0 {
		s.subshell().run(append(slices.Clone(a.operands), unknown))
	}
}

func (s *state) find(args []string) {
	start := "."
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		start = args[0]
	}
	for i, arg := range args {
		if arg != "-exec" && arg != "-execdir" {
			continue
		}
		command := args[i+1:]
		if end := slices.IndexFunc(command, func(arg string) bool { return arg == ";" || arg == "+" }); end >= 0 {
			s.subshell().run(replaced(command[:end], "{}", start+"/"+unknown))
		}
	}
}

func replaced(args []string, placeholder, with string) []string {
	out := make([]string, len(args))
	for i, arg := range args {
		out[i] = strings.ReplaceAll(arg, placeholder, with)
	}
	return out
}
