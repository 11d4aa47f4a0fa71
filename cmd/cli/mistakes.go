package cli

import (
	"regexp"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// unknownCommand refuses a word that is none of parent's commands, and offers those that are nearest.
func unknownCommand(parent command, parentName, word string) error {
	var near []string
	least := min(2, len(word)/2) // edits
	for _, c := range parent.sub {
		switch n := distance(strings.ToLower(word), c.name); {
		case c.summary == "" || n > least:
		case n < least:
			least, near = n, []string{c.name}
		default:
			near = append(near, c.name)
		}
	}
	guess := ""
	if len(near) > 0 {
		guess = ". Did you mean '" + strings.Join(near, "' or '") + "'?"
	}
	return fault.BadInput.Errorf("%q is not a command%s", strings.TrimSpace(parentName+" "+word), guess).Next(helpOn(parentName).Saying("to list them"))
}

// helpOn is the action that shows the help of a command, given its full name, or of them all.
func helpOn(name string) next.Action { return next.Help.On().Given(strings.Fields(name)...) }

// distance counts the edits that make a into b. Swapping two neighbours is one.
func distance(a, b string) int {
	var before, last []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(before[j-2], last[j], row[j-1])
			default:
				row[j] = 1 + min(last[j-1], last[j], row[j-1])
			}
		}
		before, last = last, row
	}
	return last[len(b)]
}

// flagProblem words an error of the flag package, which gives every flag one dash.
func flagProblem(err error) string {
	text := strings.NewReplacer("error parsing commandline arguments: ", "", "flag provided but not defined:", "unknown flag").Replace(err.Error())
	return regexp.MustCompile(`(flag|argument:|for) -(\w[\w-])`).ReplaceAllString(text, "$1 --$2")
}
