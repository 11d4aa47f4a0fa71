package status

import (
	"fmt"

	"git-dst/flows/fault"
	"git-dst/flows/task"
)

// Facts is d's standing and what is known of its result, a few words each.
func (d Deliverable) Facts() []string {
	facts := []string{string(d.Label)}
	if d.ChangedNothing() {
		facts = append(facts, "changed nothing")
	} else if d.Stat != nil {
		facts = append(facts, fmt.Sprintf("%s +%d -%d", fault.Count(d.Stat.Files, "file"), d.Stat.Added, d.Stat.Removed))
	}
	if d.Checks != task.Unchecked {
		facts = append(facts, "checks "+string(d.Checks))
	} else if d.Stat != nil {
		facts = append(facts, string(task.Unchecked))
	}
	if d.OutOfScope > 0 {
		facts = append(facts, fmt.Sprintf("%d outside the scope", d.OutOfScope))
	}
	if d.Dropped > 0 {
		facts = append(facts, fault.Count(d.Dropped, "write")+" left out")
	}
	if d.IgnoredCount > 0 {
		facts = append(facts, fault.Count(d.IgnoredCount, "ignored file")+" kept")
	}
	return facts
}

// ChangedNothing reports whether d was to change files, and its result changes none.
func (d Deliverable) ChangedNothing() bool { return d.Stat != nil && d.Stat.Files == 0 }
