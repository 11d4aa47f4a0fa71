package cli

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each door words advice in its own terms, so the code beneath the doors gives it as actions and never as text.

func TestFlowsSpellNoCommandLine(t *testing.T) {
	names := strings.Join(slices.Collect(maps.Keys(documentedCommands())), "|")
	commandLine := regexp.MustCompile(`git dst (%|$|(` + names + `)\b)`)
	inspect(t, func(node ast.Node, where token.Position) {
		if text := literal(node); commandLine.MatchString(text) {
			t.Errorf("%s: %q spells a command; give it as a next.Action", where, text)
		}
	}, "flows", "routing")
}

func TestMessagesOfFlowsHaveNoSecondLine(t *testing.T) {
	// These have a problem, and beneath it something that is not advice for a door to word.
	quoting := []string{
		"flows/review/recheck.go",              // the output of checks
		"flows/task/plan/problems.go",          // each of the mistakes in a plan
		"flows/provenance/commit/precommit.go", // a hook's objections, which Git shows in a shell
	}
	inspect(t, func(node ast.Node, where token.Position) {
		if slices.ContainsFunc(quoting, func(file string) bool { return strings.HasSuffix(filepath.ToSlash(where.Filename), file) }) {
			return
		}
		for _, message := range messages(node) {
			for part := range ast.Preorder(message) {
				if text := literal(part); strings.Contains(text, "\n") && strings.TrimSpace(text) != "" {
					t.Errorf("%s: %q has a second line; give advice as a next.Action", where, text)
				}
			}
		}
	}, "flows", "routing")
}

// messages returns the expressions from which node makes the text of an error or a notice.
func messages(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.CompositeLit:
		if inNext(node.Type) == "Notice" {
			return node.Elts
		}
	case *ast.CallExpr:
		if name := types.ExprString(node.Fun); name == "errors.New" || strings.HasSuffix(name, ".Errorf") || strings.HasSuffix(strings.ToLower(name), "notify") {
			return node.Args
		}
	}
	return nil
}

// literal returns the value of a string literal, and for any other node nothing.
func literal(node ast.Node) string {
	if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value)
		return text
	}
	return ""
}
