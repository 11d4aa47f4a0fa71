// Package actions renders a verification for GitHub Actions: annotations, and a
// step summary. Commit messages and receipts stay text in both.
package actions

import (
	"fmt"
	"os"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/provenance/release"
	"git-dst/flows/provenance/verify"
)

// Running reports whether this process is a step of a workflow.
func Running() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// Step is what a step has to tell.
type Step struct {
	title, total string
	rows         []row
}

type row struct {
	level         level
	subject, text string
	path          string
}

type level string

const (
	passed level = "passed"
	waived level = "waived"
	failed level = "failed"
)

// Verified returns the step for a range.
func Verified(r *verify.Report) Step {
	s := Step{title: "git dst verify", total: r.String()}
	for _, c := range r.Commits {
		subject, worst := fmt.Sprintf("%.10s %s", c.ID, c.Subject), passed
		if c.Failed() {
			worst = failed
		} else if c.Waiver != nil {
			worst = waived
		}
		for _, f := range c.Findings {
			text := string(f.Rule) + ": " + f.Message
			if c.Waiver != nil {
				text += "; " + c.Waiver.String()
			}
			s.rows = append(s.rows, row{worst, subject, text, f.Path})
		}
		for _, receipt := range c.Receipts {
			if worst == passed {
				s.rows = append(s.rows, row{level: passed, subject: subject, text: receipt.String()})
			}
		}
	}
	return s
}

// Released returns the step for a release.
func Released(r *release.Report) Step {
	s := Verified(r.Commits)
	var rows []row
	for _, c := range r.Checks {
		if rows = append(rows, row{level: passed, subject: c.Subject, text: c.Message}); !c.OK {
			rows[len(rows)-1].level = failed
		}
	}
	return Step{r.String(), s.total, append(rows, s.rows...)}
}

// Annotations returns a workflow command for each finding.
func (s Step) Annotations() (commands []byte) {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, r := range s.rows {
		command := map[level]string{failed: "error", waived: "warning"}[r.level]
		if command == "" {
			continue
		}
		commands = fmt.Appendf(commands, "::%s title=%s", command, property.Replace(terminal.Line(r.subject)))
		if r.path != "" {
			commands = fmt.Appendf(commands, ",file=%s", property.Replace(terminal.Line(r.path)))
		}
		commands = fmt.Appendf(commands, "::%s\n", data.Replace(terminal.Line(r.text)))
	}
	return commands
}

// WriteSummary appends a table to the step's summary, with what failed first.
func (s Step) WriteSummary() error {
	file := os.Getenv("GITHUB_STEP_SUMMARY")
	if file == "" {
		return nil
	}
	const mostBytes = 512 << 10 // GitHub drops a summary of more than 1 MiB
	var table strings.Builder
	omitted := 0
	for _, l := range []level{failed, waived, passed} {
		for _, r := range s.rows {
			if r.level == l && table.Len() > mostBytes {
				omitted++
			} else if r.level == l {
				fmt.Fprintf(&table, "| %s | %s | %s |\n", l, code(r.subject), code(r.text))
			}
		}
	}
	summary := fmt.Sprintf("### %s\n\n%s\n\n", code(s.title), code(s.total))
	if table.Len() > 0 {
		summary += "| | What | Found |\n|---|---|---|\n" + table.String() + "\n"
	}
	if omitted > 0 {
		summary += fmt.Sprintf("The log has %d more.\n\n", omitted)
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("write the step summary: %w", err)
	}
	defer f.Close()
	_, err = f.WriteString(summary)
	return err
}

// code returns text as a code span, in which Markdown, HTML, links and mentions are all inert.
func code(text string) string {
	return "`" + strings.NewReplacer("`", "'", "|", "¦").Replace(fmt.Sprintf("%.1000s", terminal.Line(text))) + "`"
}
