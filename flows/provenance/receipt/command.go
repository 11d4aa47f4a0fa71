package receipt

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	hidden     = "…" // stands for what a receipt leaves out
	separators = " \t\n;&|"
)

// withoutValues returns a shell script without the values of its variables and password arguments.
func withoutValues(script string) string {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(script), "")
	if err != nil {
		// There is no telling where a value ends.
		if strings.Contains(script, "=") || strings.Contains(script, " -") || patterns().namedSecret.MatchString(script) {
			return hidden
		}
		return script
	}
	r := redactor{script: script}
	syntax.Walk(file, r.visit)
	return r.result()
}

// redactor collects replacements for parts of a script, so that the rest keeps its spelling.
type redactor struct {
	script string
	edits  []edit
}

type edit struct {
	from, to int
	text     string
}

func (r *redactor) span(n syntax.Node) (from, to int) {
	from = min(int(n.Pos().Offset()), len(r.script))
	return from, min(max(from, int(n.End().Offset())), len(r.script))
}

func (r *redactor) source(n syntax.Node) string {
	from, to := r.span(n)
	return r.script[from:to]
}

func (r *redactor) replace(n syntax.Node, text string) {
	from, to := r.span(n)
	r.edits = append(r.edits, edit{from, to, text})
}

func (r *redactor) hide(words ...*syntax.Word) {
	for _, word := range words {
		if word != nil && len(word.Parts) > 0 {
			r.replace(word, hidden)
		}
	}
}

// result makes the edits. Of two that overlap, the outer one counts, or else the one made first.
func (r *redactor) result() string {
	slices.SortStableFunc(r.edits, func(a, b edit) int { return a.from - b.from })
	var b strings.Builder
	at := 0
	for _, e := range r.edits {
		if e.from >= at {
			b.WriteString(r.script[at:e.from] + e.text)
			at = e.to
		}
	}
	return b.String() + r.script[at:]
}

func (r *redactor) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Assign:
		switch {
		case n.Array != nil:
			r.replace(n.Array, hidden)
		case n.Naked && n.Value != nil: // as in export "NAME=value"
			r.arguments([]*syntax.Word{n.Value})
		default:
			r.hide(n.Value)
		}
	case *syntax.ParamExp:
		if n.Exp != nil { // as in ${NAME:-value}
			r.hide(n.Exp.Word)
		}
	case *syntax.CallExpr:
		r.arguments(n.Args)
	case *syntax.Redirect:
		if r.hide(n.Hdoc); n.Op == syntax.WordHdoc {
			r.hide(n.Word)
		}
	case *syntax.BinaryCmd:
		if call, ok := n.X.Cmd.(*syntax.CallExpr); ok && n.Op == syntax.Pipe && len(call.Args) > 0 && patterns().readsSecret.MatchString(r.source(n.Y)) {
			r.hide(call.Args[1:]...)
		}
	case *syntax.Comment:
		r.replace(n, "#"+hidden)
	}
	return true
}

func (r *redactor) arguments(words []*syntax.Word) {
	args := make([]string, len(words))
	for i, word := range words {
		args[i] = r.unquoted(word.Parts)
		kept := args[i]
		if start, found := valueStart(args[:i], kept); found {
			kept = kept[:start] + hidden
		}
		// Any quoted text may be a script, for sh -c, ssh, eval or whatever else.
		if strings.ContainsAny(kept, separators+"(") && len(args[i]) < len(r.source(word)) {
			kept = withoutValues(kept)
		}
		if kept != args[i] {
			r.replace(word, quoted(kept))
		}
	}
}

// unquoted returns a word as its program gets it, but with expansions as they were typed.
func (r *redactor) unquoted(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, `\ `, ` `).Replace(p.Value))
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(r.unquoted(p.Parts))
		default:
			b.WriteString(r.source(p))
		}
	}
	return b.String()
}

func quoted(text string) string {
	if !strings.ContainsAny(text, separators) {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"`
}
