package plan

import (
	"fmt"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// Problems is everything that is wrong with a plan.
type Problems []string

func (p *Problems) add(where, format string, args ...any) {
	*p = append(*p, where+": "+fmt.Sprintf(format, args...))
}

// Err returns p as one error, or nil if it is empty.
func (p Problems) Err() error {
	const mostShown = 100
	if len(p) == 0 {
		return nil
	}
	if len(p) > mostShown {
		p = append(p[:mostShown:mostShown], fmt.Sprintf("and %d more", len(p)-mostShown))
	}
	return fault.BadInput.Errorf("the plan is not valid; nothing was changed.\n  %s", strings.Join(p, "\n  ")).
		Next(next.Do("correct it and try again"), next.Help.On().Given("plan").Saying("to list its fields"))
}
