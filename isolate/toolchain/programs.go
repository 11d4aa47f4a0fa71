package toolchain

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// builtins need no program. The list is dash's and bash's, either of which may be /bin/sh.
const builtins = " : [ bg break caller cd command continue dirs disown echo false fc fg getopts hash help jobs kill let" +
	" mapfile popd printf pushd pwd read readarray set shift shopt test times trap true type ulimit umask unalias wait "

// horizons are the builtins after which nothing is certain: they can end the script or change what a name means.
const horizons = " . alias builtin enable eval exec exit return source unset "

// Programs returns the programs that a shell command is certain to need. It
// leaves out any that is conditional, computed, or looked up on a changed PATH.
func Programs(command string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid shell command: %w", command, err)
	}
	n := needs{horizon: horizon(file)}
	n.list(file.Stmts, true)
	return unique(n.programs), nil
}

// horizon returns the offset from which file's words cannot be taken at face value.
func horizon(file *syntax.File) uint {
	offset := file.End().Offset()
	for node := range syntax.Preorder(file) {
		uncertain := false
		switch node := node.(type) {
		case *syntax.FuncDecl:
			uncertain = true
		case *syntax.Assign:
			uncertain = node.Name == nil || node.Name.Value == "PATH"
		case *syntax.CallExpr:
			uncertain = len(node.Args) > 0 && listed(horizons, literal(node.Args[0]))
		}
		if uncertain {
			offset = min(offset, node.Pos().Offset())
		}
	}
	return offset
}

// needs collects programs from the statements that must run.
type needs struct {
	horizon  uint
	programs []string
}

// list visits statements in sequence. If decisive, the last one's status is the command's.
func (n *needs) list(statements []*syntax.Stmt, decisive bool) {
	for i, s := range statements {
		n.statement(s, decisive && i == len(statements)-1)
	}
}

func (n *needs) statement(s *syntax.Stmt, decisive bool) {
	if s.Negated || s.Background {
		return
	}
	switch c := s.Cmd.(type) {
	case *syntax.Subshell:
		n.list(c.Stmts, decisive)
	case *syntax.Block:
		n.list(c.Stmts, decisive)
	case *syntax.BinaryCmd:
		// Where its status is dropped, 'a && b' is a condition, as 'a || b' always is.
		if c.Op != syntax.OrStmt && (decisive || c.Op != syntax.AndStmt) {
			n.statement(c.X, decisive)
			n.statement(c.Y, decisive)
		}
	case *syntax.CallExpr:
		if len(c.Args) == 0 || c.Args[0].Pos().Offset() >= n.horizon {
			return
		}
		name := literal(c.Args[0])
		mayBeBuilt := strings.HasPrefix(name, "/") && len(n.programs) > 0
		if name != "" && !listed(builtins, name) && !mayBeBuilt {
			n.programs = append(n.programs, name)
		}
	}
}

// literal returns a word's text, or nothing if the shell would expand it.
func literal(word *syntax.Word) string {
	var text strings.Builder
	for parts := slices.Clone(word.Parts); len(parts) > 0; parts = parts[1:] {
		switch part := parts[0].(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			if part.Dollar {
				return ""
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			parts = slices.Insert(parts, 1, part.Parts...)
		default:
			return ""
		}
	}
	if strings.ContainsAny(text.String(), `\~*?[{`) {
		return ""
	}
	return text.String()
}

func listed(list, name string) bool { return strings.Contains(list, " "+name+" ") }
