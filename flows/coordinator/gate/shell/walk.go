package shell

import (
	"io"
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Whatever the command and the tree, an analysis stays within these. What lies beyond is left for Git to find.
const (
	mostText    = 1 << 20 // bytes of a script or a variable
	mostSteps   = 2000    // statements followed, however loops and evals nest
	mostEntries = 4096    // directory entries read for globs
	mostPaths   = 256     // words that one expands to, and effects of each kind
)

// analysis is shared by a shell and its subshells.
type analysis struct {
	Effects
	root    string
	made    []string // directories
	steps   int
	entries int
}

// state is one shell. Every branch is taken to run.
type state struct {
	*analysis
	dir    string
	oldDir string
	vars   variables
	stdin  string // empty if nothing is piped or redirected
}

func (s *state) subshell() *state {
	sub := *s
	sub.vars = maps.Clone(s.vars)
	return &sub
}

// script follows text as far as it parses, which is as far as Bash runs it.
func (s *state) script(text string) {
	for stmt, err := range syntax.NewParser().StmtsSeq(io.LimitReader(strings.NewReader(text), mostText)) {
		if err == nil {
			s.stmt(stmt)
		}
	}
}

func (s *state) stmts(list []*syntax.Stmt) {
	for _, stmt := range list {
		s.stmt(stmt)
	}
}

func (s *state) stmt(stmt *syntax.Stmt) {
	if s.steps++; s.steps > mostSteps {
		return
	}
	defer func(stdin string) { s.stdin = stdin }(s.stdin)
	for _, r := range stmt.Redirs {
		s.redirect(r)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			s.assign(cmd.Assigns)
		} else {
			s.subshell().assign(cmd.Assigns)
			s.run(s.fields(cmd.Args...))
		}
	case *syntax.DeclClause:
		s.assign(cmd.Args)
	case *syntax.Subshell:
		s.subshell().stmts(cmd.Stmts)
	case *syntax.FuncDecl:
		s.subshell().stmt(cmd.Body)
	case *syntax.ForClause:
		s.loop(cmd)
	case *syntax.BinaryCmd:
		s.binary(cmd)
	default:
		s.within(cmd)
	}
}

// within follows the outermost statements inside node.
func (s *state) within(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if ok {
			s.stmt(stmt)
		}
		return !ok
	})
}

func (s *state) binary(cmd *syntax.BinaryCmd) {
	if cmd.Op != syntax.Pipe && cmd.Op != syntax.PipeAll {
		s.stmt(cmd.X)
		s.stmt(cmd.Y)
		return
	}
	s.subshell().stmt(cmd.X)
	right := s.subshell()
	right.stdin = s.subshell().output(cmd.X)
	right.stmt(cmd.Y)
}

func (s *state) loop(cmd *syntax.ForClause) {
	iter, ok := cmd.Loop.(*syntax.WordIter)
	if !ok || len(iter.Items) == 0 {
		s.stmts(cmd.Do)
		return
	}
	for _, item := range s.fields(iter.Items...) {
		s.vars[iter.Name.Value] = item
		s.stmts(cmd.Do)
	}
}

func (s *state) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		switch {
		case a.Name == nil || a.Naked:
		case a.Array != nil || a.Append || a.Index != nil:
			s.vars[a.Name.Value] = unknown
		default:
			s.vars[a.Name.Value] = s.literal(a.Value)
		}
	}
}

func (s *state) redirect(r *syntax.Redirect) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.stdin = s.document(r.Hdoc)
	case syntax.WordHdoc:
		s.stdin = s.literal(r.Word)
	case syntax.RdrIn:
		s.stdin = s.content(s.literal(r.Word))
	case syntax.DplIn:
	case syntax.DplOut:
		if file := s.literal(r.Word); strings.Trim(file, "0123456789-") != "" {
			s.write(file)
		}
	default:
		s.write(s.literal(r.Word))
	}
}
