package hookscripts

import (
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for a part of a word that only running the script would tell.
const unknown = "\uFFFD"

// shell follows every command of a script, whichever branch it is in.
func (p *place) shell(script string) {
	parser := syntax.NewParser()
	if file, err := parser.Parse(strings.NewReader(script), ""); err == nil {
		syntax.Walk(file, p.visit)
		return
	}
	for line := range strings.Lines(script) { // another dialect still has lines that can be read
		if file, err := parser.Parse(strings.NewReader(line), ""); err == nil {
			syntax.Walk(file, p.visit)
		}
	}
}

func (p *place) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Assign:
		if n.Name != nil && n.Value != nil {
			p.assign(n.Name.Value, p.expand(n.Value.Parts))
		} else if n.Name != nil && n.Array != nil {
			for _, element := range n.Array.Elems {
				p.assign(n.Name.Value, p.words(element.Value))
			}
		}
	case *syntax.WordIter:
		p.assign(n.Name.Value, p.words(n.Items...))
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe {
			p.values[piped] = p.output(n.X)
		}
	case *syntax.Stmt:
		if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			p.call(call.Args, n.Redirs)
		}
	}
	return true
}

// piped is the variable that holds what was last written to a pipe.
const piped = "|"

func (p *place) assign(name string, values []string) {
	p.values[name] = distinct(append(p.values[name], values...))
	if name == "PATH" {
		for _, value := range values {
			p.search(p.root, value)
		}
	}
}

// call follows a command for each value that its words may have.
func (p *place) call(words []*syntax.Word, redirects []*syntax.Redirect) {
	for _, r := range redirects {
		if r.Op == syntax.RdrIn { // as in 'sh <script'
			words = append(slices.Clip(words), r.Word)
		}
	}
	choices, most := make([][]string, len(words)), 1
	for i, word := range words {
		choices[i] = p.expand(word.Parts)
		most = max(most, len(choices[i]))
	}
	for n := range most {
		var args []string
		for i, values := range choices {
			value := values[n%len(values)]
			if _, unquoted := words[i].Parts[0].(*syntax.ParamExp); unquoted && !strings.HasPrefix(value, p.root) {
				args = append(args, strings.Fields(value)...)
			} else {
				args = append(args, value)
			}
		}
		p.command(args)
	}
}

func (p *place) words(words ...*syntax.Word) (values []string) {
	for _, word := range words {
		if word != nil {
			values = append(values, p.expand(word.Parts)...)
		}
	}
	return values
}

// expand returns the values that a word may have, and at least one.
func (p *place) expand(parts []syntax.WordPart) []string {
	values := []string{""}
	for _, part := range parts {
		ends := p.part(part)
		if len(ends) == 0 {
			ends = []string{unknown}
		}
		var longer []string
		for _, value := range values {
			for _, end := range ends {
				longer = append(longer, value+end)
			}
		}
		values = distinct(longer)
	}
	return values
}

func (p *place) part(part syntax.WordPart) []string {
	switch part := part.(type) {
	case *syntax.Lit:
		if rest, ok := strings.CutPrefix(part.Value, "~/"); ok {
			return []string{os.Getenv("HOME") + "/" + rest}
		}
		return []string{strings.ReplaceAll(part.Value, `\`, "")}
	case *syntax.SglQuoted:
		return []string{part.Value}
	case *syntax.DblQuoted:
		return p.expand(part.Parts)
	case *syntax.ParamExp:
		return p.parameter(part)
	case *syntax.CmdSubst:
		if len(part.Stmts) > 0 {
			return p.output(part.Stmts[0])
		}
	}
	return nil
}

func (p *place) parameter(e *syntax.ParamExp) []string {
	if e.Param == nil {
		return nil
	}
	values := p.values[e.Param.Value]
	switch e.Param.Value {
	case "BASH_SOURCE":
		values = p.values["0"]
	case "PWD":
		values = p.dirs
	case "HOME":
		values = []string{os.Getenv("HOME")}
	}
	switch {
	case e.Exp == nil:
		return values
	case e.Exp.Op == syntax.RemSmallSuffix && e.Exp.Word != nil && e.Exp.Word.Lit() == "/*":
		return parents(values)
	case slices.Contains([]syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull}, e.Exp.Op):
		return slices.Concat(values, p.words(e.Exp.Word))
	}
	return nil
}

// output returns what a command prints, if it is one of those that scripts find their files with.
func (p *place) output(stmt *syntax.Stmt) []string {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok { // as in 'cd DIR && pwd' and 'ls DIR | sort'
		return p.output(list.X)
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	args := p.words(call.Args[1:]...)
	switch name := call.Args[0].Lit(); {
	case name == "git" && (slices.Contains(args, "--show-toplevel") || slices.Contains(args, "--show-cdup")):
		return []string{p.root + "/"}
	case name == "pwd":
		return p.dirs
	case name == "dirname":
		return parents(operands(args))
	case name == "cd", name == "realpath", name == "readlink", name == "echo", name == "ls":
		return operands(args)
	case name == "find" && len(args) > 0:
		return []string{findPattern(args)}
	}
	return nil
}

// findPattern returns a pattern for the files that 'find' lists.
func findPattern(args []string) string {
	if i := slices.Index(args, "-name"); i >= 0 && i+1 < len(args) {
		return args[0] + "/**/" + args[i+1]
	}
	return args[0] + "/**/" + unknown
}

func parents(files []string) (dirs []string) {
	for _, file := range files {
		if file != unknown {
			dirs = append(dirs, path.Dir(file))
		}
	}
	return dirs
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}
