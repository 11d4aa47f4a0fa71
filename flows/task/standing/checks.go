package standing

import (
	"fmt"

	"git-dst/flows/fault/next"
	"git-dst/flows/task"
)

// ExplainChecks says which of some failed checks failed first, and what else is known of why.
func ExplainChecks(c *task.Checks) (why next.Notice) {
	r := c.FirstFailure()
	why.Text = fmt.Sprintf("'%s' exited with status %d", r.Command, r.Exit)
	if r.Error != "" {
		why.Text = fmt.Sprintf("'%s' did not finish: %s", r.Command, r.Error)
	}
	switch r.Baseline {
	case task.ChecksFailed:
		why.Text += "; it fails on the baseline too"
		why.Actions = append(why.Actions, next.Help.On().Given("check").Saying("if this machine or the command is at fault"))
	case task.ChecksPassed:
		why.Text += "; it passes on the baseline"
	case task.Unchecked:
	}
	if c.Withheld > 0 {
		why.Text += fmt.Sprintf("; tracked files withheld from it: %d", c.Withheld)
		why.Actions = append(why.Actions, next.WorkspaceCheck.On().Saying("to see what is withheld"))
	}
	return why
}
