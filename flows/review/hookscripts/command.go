package hookscripts

import (
	"path"
	"slices"
	"strings"
)

var (
	shells = []string{"sh", "bash", "dash", "zsh", "ksh", "ash", ".", "source"}
	// interpreters run the file that they are given, unless it is with the option that only checks its syntax.
	interpreters = map[string]string{
		"python": "", "node": "--check", "ruby": "-c", "perl": "", "php": "-l", "lua": "", "tsx": "", "ts-node": "", "deno": "", "pwsh": "", "fish": "-n",
	}
	// wrappers run the command that follows their own options.
	wrappers = []string{"env", "exec", "command", "time", "nice", "nohup", "timeout", "sudo", "xargs", "npx", "bunx", "cross-env"}
	// managers do so after the word "run" or "exec".
	managers = []string{"uv", "poetry", "pipenv", "pdm", "hatch", "bundle", "mise", "pixi"}
)

// command follows one command.
func (p *place) command(args []string) {
	if len(args) == 0 || args[0] == "" {
		return
	}
	name, rest := path.Base(args[0]), args[1:]
	if strings.HasPrefix(name, "python") {
		name = "python"
	}
	p.program(args[0])
	p.suite(name, rest)
	checkOnly, interprets := interpreters[name]
	switch {
	case slices.Contains(shells, name):
		p.shellCommand(name, rest)
	case interprets:
		if checkOnly == "" || !slices.Contains(rest, checkOnly) {
			p.interpreter(name, rest)
		}
	case name == "command" && slices.Contains(rest, "-v"):
	case slices.Contains(wrappers, name):
		p.wrapped(name, rest)
	case slices.Contains(managers, name) && len(rest) > 0 && (rest[0] == "run" || rest[0] == "exec"):
		p.wrapped(name, rest[1:])
		p.scriptsAmong(rest[1:min(2, len(rest))])
	default:
		p.tool(name, rest)
	}
}

// tool follows a command that has its own way of naming what it runs.
func (p *place) tool(name string, args []string) {
	words := operands(args)
	switch name {
	case "cd", "pushd":
		if len(words) > 0 && !strings.Contains(words[0], unknown) {
			p.dirs = distinct(append(p.dirs, p.paths(words[0])...))
		}
	case "read":
		for _, variable := range words {
			p.assign(variable, p.values[piped])
		}
	case "eval":
		if text := strings.Join(args, " "); p.first("eval", text) {
			p.shell(text)
		}
	case "run-parts":
		for _, dir := range words {
			p.run(dir + "/*")
		}
	case "find":
		if i := slices.Index(args, "-exec"); i > 0 {
			p.command(replaced(args[i+1:], "{}", findPattern(args)))
		}
	case "awk", "gawk", "sed":
		p.use(option(args, "-f", "--file"), "", nil)
	case "go":
		if len(words) > 1 && words[0] == "run" {
			p.use(words[1], "", nil)
			p.use(words[1]+"/*.go", "", nil)
		}
	case "make", "gmake", "just":
		p.make(name, args)
	case "npm", "yarn", "pnpm", "bun", "run-s", "run-p", "npm-run-all":
		p.packageScript(name, args)
	case "lint-staged":
		p.lintStaged()
	default: // many linters take their settings from a program
		if !strings.ContainsAny(name, unknown+"*?[{") {
			p.use(p.root+"/**/{"+name+".config,."+name+"rc}.{js,cjs,mjs,ts,cts,mts}", "", nil)
		}
	}
}

// program follows the file that a command's first word names.
func (p *place) program(word string) {
	if strings.Contains(word, "/") {
		p.run(word)
		return
	}
	for _, dir := range p.searched {
		if !strings.Contains(word, unknown) {
			p.run(dir + "/" + word)
		}
	}
}

func (p *place) wrapped(wrapper string, args []string) {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=") || strings.Trim(args[0], "0123456789.sm") == "") {
		args = args[1:]
	}
	if p.command(args); wrapper == "xargs" && len(args) > 0 {
		for _, input := range p.values[piped] {
			p.command(append(slices.Clip(args), input))
		}
	}
}

func (p *place) shellCommand(name string, args []string) {
	for i, arg := range args {
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		switch {
		case short && strings.Contains(arg, "n"): // it only checks the syntax
			return
		case short && strings.Contains(arg, "c") && i+1 < len(args):
			if p.first(append([]string{"-c", args[i+1]}, p.dirs...)...) {
				p.in("").shell(args[i+1])
			}
			return
		case strings.HasPrefix(arg, "-"), i > 0 && strings.HasPrefix(args[i-1], "-") && strings.HasSuffix(args[i-1], "o"):
		case name == "." || name == "source":
			p.use(arg, "source", func(_, text string) { p.shell(text) })
			return
		default:
			p.use(arg, "shell", p.shellFile)
			return
		}
	}
}

func (p *place) interpreter(name string, args []string) {
	for i, arg := range args {
		module, isModule := strings.CutPrefix(arg, "-m")
		switch {
		case name == "python" && isModule:
			rest := args[i+1:]
			if module == "" && len(rest) > 0 {
				module, rest = rest[0], rest[1:]
			}
			p.pythonModule(".", module)
			p.suite(module, rest)
			return
		case arg == "-c", arg == "-e":
			return
		case strings.HasPrefix(arg, "-"), name == "deno" && arg == "run":
		default:
			p.use(arg, "code", p.code)
			if i == 0 || !slices.Contains([]string{"-r", "--require", "--import", "--loader", "-W", "-X", "-I"}, args[i-1]) {
				return
			}
		}
	}
}

// option returns the value of the first of the named options, or unknown.
func option(args []string, names ...string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if slices.Contains(names, name) && joined {
			return value
		} else if slices.Contains(names, name) && i+1 < len(args) {
			return args[i+1]
		}
	}
	return unknown
}

func replaced(args []string, old, with string) (all []string) {
	for _, arg := range args {
		all = append(all, strings.ReplaceAll(arg, old, with))
	}
	return all
}
