package cli

import (
	"fmt"
	"strings"
)

const manHead = `.TH GIT\-DST 1 "" "git dst" "Git Manual"
.nh
.ad l
.SH NAME
git\-dst \- delegate coding tasks to sandboxed models
.SH SYNOPSIS
.B git dst
COMMAND [ARGUMENTS]
.SH DESCRIPTION
`

const manFoot = `.SH FILES
.TP
.I $XDG_CONFIG_HOME/git\-dst/
Your settings and keys; by default under \(ti/.config.
.TP
.I $XDG_STATE_HOME/git\-dst/
Each project's tasks, results and settings; by default under \(ti/.local/state.
.TP
.I .dst.toml
The settings that a project commits.
.SH SEE ALSO
.BR git (1),
.BR bwrap (1)
`

// manPage is git-dst(1), which Git shows for 'git dst --help'.
func manPage() string {
	var b strings.Builder
	b.WriteString(manHead + prose(tagline+"\n\n"+conventions))
	for _, g := range groups() {
		fmt.Fprintf(&b, ".SH %s\n", strings.ToUpper(g.title))
		for _, c := range documented(g.commands) {
			fmt.Fprintf(&b, ".SS %s\n%s", roff(c.name), prose("git dst "+c.name+" "+c.usage+"\n\n"+c.summary+".\n\n"+c.help))
			for _, o := range options(c.flags()) {
				fmt.Fprintf(&b, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(o.name), roff(o.value), roff(o.usage))
			}
		}
	}
	b.WriteString(".SH EXIT STATUS\n")
	for _, f := range failures() {
		fmt.Fprintf(&b, ".TP\n%d\n%s\n", exitCode(f.kind), f.meaning)
	}
	return b.String() + manFoot
}

// prose sets paragraphs. One with an indented line is an example or a table, and keeps its layout.
func prose(text string) string {
	var b strings.Builder
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		format := "%s\n"
		if strings.Contains("\n"+paragraph, "\n ") {
			format = ".nf\n%s\n.fi\n"
		}
		fmt.Fprintf(&b, ".PP\n"+format, roff(paragraph))
	}
	return b.String()
}

// roff escapes text, so that no line is a request and what is copied from the page can be typed.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\n", "\n\\&").Replace(text)
}
