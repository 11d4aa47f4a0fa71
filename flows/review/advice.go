package review

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-dst/flows/fault"
)

// retry is the command that accepts ref with the overrides in more. It keeps the flags that were given:
// without them it would commit nothing, or meet an earlier refusal again.
func (a *accepter) retry(ref string, more Options) string {
	words := []string{"git dst accept"}
	switch {
	case more.Conflicts: // markers are never committed
	case a.Message != "":
		words = append(words, "-m", quote(a.Message))
	case a.Commit:
		words = append(words, "--commit")
	}
	if a.Conflicts || more.Conflicts {
		words = append(words, "--conflicts")
	}
	if a.Failed || more.Failed {
		words = append(words, "--allow-failed")
	}
	if a.OutOfScope || more.OutOfScope {
		words = append(words, "--allow-out-of-scope")
	}
	top := strings.Repeat("../", strings.Count(a.repo.Project.Prefix, "/"))
	for _, file := range slices.Concat(a.Allow, more.Allow) {
		words = append(words, "--allow", quote(cmp.Or(top+file, ".")))
	}
	return strings.Join(append(words, ref), " ")
}

func quote(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // neither a path nor a commit message has a NUL
	return quoted
}

// byReason lists files with their reasons, and gives a reason that several share only once.
func byReason(files []string, reasons map[string]string) string {
	var order []string
	sharing := map[string][]string{}
	for _, file := range files {
		reason := reasons[file]
		if sharing[reason] == nil {
			order = append(order, reason)
		}
		sharing[reason] = append(sharing[reason], file)
	}
	sentences := make([]string, len(order))
	for i, reason := range order {
		subject := sharing[reason][0]
		if len(sharing[reason]) > 1 {
			subject = "each of " + fault.Some(sharing[reason])
		}
		sentences[i] = subject + " " + reason
	}
	return fault.Some(sentences)
}
