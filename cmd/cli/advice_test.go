package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// inspect visits every node of the Go code, tests apart, in some folders at the top of the module.
func inspect(t *testing.T, visit func(node ast.Node, where token.Position), folders ...string) {
	t.Helper()
	files := token.NewFileSet()
	for _, folder := range folders {
		err := filepath.WalkDir(filepath.Join("../..", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				visit(node, files.Position(node.Pos()))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// constants returns the values of the package next's constants of a type, by name.
func constants(t *testing.T, typeName string) map[string]string {
	t.Helper()
	values := map[string]string{}
	inspect(t, func(node ast.Node, _ token.Position) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 && isName(spec.Type, typeName) {
			values[spec.Names[0].Name], _ = strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
		}
	}, "flows/fault/next")
	if len(values) == 0 {
		t.Fatalf("there is no constant of the type %s", typeName)
	}
	return values
}

func isName(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name
}

// inNext returns NAME for the expression next.NAME, and otherwise nothing.
func inNext(e ast.Expr) string {
	if s, ok := e.(*ast.SelectorExpr); ok && isName(s.X, "next") {
		return s.Sel.Name
	}
	return ""
}

func documentedCommands() map[string]command {
	all := map[string]command{}
	for _, g := range groups() {
		for _, c := range documented(g.commands) {
			all[c.name] = c
		}
	}
	return all
}

// takes reports whether c has a flag. One that passes flags on unread has only its help to name them.
func (c command) takes(name string) bool {
	return c.flags().Lookup(name) != nil || c.verbatim && strings.Contains(c.help, "--"+name+" ")
}

func TestEveryVerbIsACommand(t *testing.T) {
	commands := documentedCommands()
	for name, verb := range constants(t, "Verb") {
		if _, ok := commands[verb]; !ok {
			t.Errorf("next.%s is %q, which is no command", name, verb)
		}
	}
}

func TestEveryOptionIsAFlag(t *testing.T) {
	commands := slices.Collect(maps.Values(documentedCommands()))
	for name, option := range constants(t, "OptionName") {
		if !slices.ContainsFunc(commands, func(c command) bool { return c.takes(option) }) {
			t.Errorf("next.%s is %q, which is a flag of no command", name, option)
		}
	}
}

// This reads the actions that are built in one expression, such as next.GC.On().With(next.Gone).
// The end-to-end tests check the others, as they are printed.
func TestEveryActionHasTheFlagsOfItsCommand(t *testing.T) {
	commands, verbs, optionNames := documentedCommands(), constants(t, "Verb"), constants(t, "OptionName")
	checked := 0
	inspect(t, func(node ast.Node, where token.Position) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return
		}
		verb := verbs[startOfChain(call)]
		for _, arg := range call.Args {
			if option := optionNames[inNext(arg)]; verb != "" && option != "" {
				if checked++; !commands[verb].takes(option) {
					t.Errorf("%s: %s has no flag %s", where, verb, option)
				}
			}
		}
	}, "cmd", "flows")
	if checked == 0 {
		t.Error("no action has an option")
	}
}

// startOfChain returns NAME for next.NAME.A(...).B(...), and otherwise nothing.
func startOfChain(e ast.Expr) string {
	if call, ok := e.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			return startOfChain(method.X)
		}
	}
	return inNext(e)
}
