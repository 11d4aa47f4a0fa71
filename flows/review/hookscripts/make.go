package hookscripts

import (
	"slices"
	"strings"
)

// makefile is the rules and variables of a Makefile and those it includes, or of a justfile, which is much alike.
type makefile struct {
	*place
	variables map[string]string
	needs     map[string][]string
	recipes   map[string][]string
	defaults  []string // the first target of each file
}

var (
	makeAssignment = pattern(`^(?:(?:export|override)\s+)?([\w.-]+)\s*[:?+!]*=\s*(.*)`)
	makeReference  = pattern(`\$\(([\w.-]+)\)|\$\{([\w.-]+)\}|\{\{\s*([\w-]+)\s*\}\}`)
)

// make follows the recipes of the targets in args, and of those that they need.
func (p *place) make(program string, args []string) {
	dir, file := option(args, "-C", "--directory"), option(args, "-f", "--file", "--justfile")
	targets := slices.DeleteFunc(operands(args), func(arg string) bool { return arg == dir || arg == file || strings.Contains(arg, "=") })
	if file == unknown {
		if file = "{GNUmakefile,makefile,Makefile}"; program == "just" {
			file = "{justfile,Justfile,.justfile}"
		}
	}
	m := &makefile{
		place: p.in(strings.ReplaceAll(dir, unknown, ".")), variables: map[string]string{"MAKE": "make", "CURDIR": "."},
		needs: map[string][]string{}, recipes: map[string][]string{},
	}
	m.read(file, "make "+strings.Join(targets, " "))
	if len(targets) == 0 {
		targets = slices.Concat(m.defaults, strings.Fields(m.variables[".DEFAULT_GOAL"]))
	}
	for _, target := range targets {
		m.build(target)
	}
}

func (m *makefile) read(file, as string) {
	m.use(file, as, func(_, text string) {
		var targets []string
		for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
			words, indented := strings.Fields(line), line[0] == '\t' || line[0] == ' '
			if len(words) == 0 || strings.HasPrefix(words[0], "#") {
				continue
			}
			if _, command, ok := strings.Cut(line, "$(shell "); ok { // it runs whichever target is made
				m.in("").shell(m.expand(command[:max(0, strings.LastIndex(command, ")"))]))
			}
			assignment := makeAssignment().FindStringSubmatch(strings.TrimSpace(line))
			switch {
			case indented && len(targets) > 0:
				for _, target := range targets {
					m.recipes[target] = append(m.recipes[target], line)
				}
			case assignment != nil:
				m.variables[assignment[1]] = assignment[2]
			case slices.Contains([]string{"include", "-include", "sinclude", "import"}, words[0]):
				for _, word := range words[1:] {
					m.read(strings.Trim(m.expand(word), `"'`), as)
				}
			case strings.Contains(line, ":"):
				targets = m.rule(m.expand(line), len(targets) == 0)
			}
		}
	})
}

// rule records the line that starts a rule, and returns its targets.
func (m *makefile) rule(line string, isFirst bool) []string {
	names, rest, _ := strings.Cut(line, ":")
	needs, recipe, _ := strings.Cut(rest, ";")
	targets := slices.DeleteFunc(strings.Fields(names), func(target string) bool { return target == ".PHONY" })
	for _, target := range targets {
		m.needs[target] = append(m.needs[target], strings.Fields(needs)...)
		m.recipes[target] = append(m.recipes[target], recipe)
	}
	if isFirst {
		m.defaults = append(m.defaults, targets...)
	}
	return targets
}

func (m *makefile) build(target string) {
	needs, recipes := m.needs[target], m.recipes[target]
	delete(m.needs, target)
	delete(m.recipes, target)
	for _, need := range needs {
		m.build(need)
	}
	for _, line := range recipes {
		if len(needs) > 0 {
			line = strings.ReplaceAll(line, "$<", needs[0])
		}
		m.in("").shell(strings.TrimLeft(m.expand(line), "@+- \t"))
	}
}

// expand replaces variables with their values, and leaves the text as the shell gets it.
func (m *makefile) expand(text string) string {
	const deepest, longest = 8, 1 << 16
	for i := 0; i < deepest && len(text) < longest; i++ {
		text = makeReference().ReplaceAllStringFunc(text, func(reference string) string {
			if value, ok := m.variables[strings.Trim(reference, "$(){} ")]; ok {
				return value
			}
			return reference
		})
	}
	return strings.NewReplacer("$$", "$", "$(shell ", "$(").Replace(text)
}
