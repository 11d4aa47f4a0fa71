package review

import (
	"path"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
)

// retry is the action that accepts refs as o did, and with the overrides in more. It keeps the choices
// that were made: without them it would commit nothing, or meet an earlier refusal again.
func (o Options) retry(r *repo.Repo, more Options, refs ...string) next.Action {
	action := next.Accept.On(refs...)
	switch {
	case more.Conflicts: // markers are never committed
	case o.Message != "":
		action = action.Set(next.Message, o.Message)
	case o.Commit:
		action = action.With(next.Commit)
	}
	if o.Conflicts || more.Conflicts {
		action = action.With(next.Conflicts)
	}
	if o.Failed || more.Failed {
		action = action.With(next.AllowFailed)
	}
	if o.OutOfScope || more.OutOfScope {
		action = action.With(next.AllowOutOfScope)
	}
	top := strings.Repeat("../", strings.Count(r.Project.Prefix, "/"))
	for _, file := range slices.Concat(o.Allow, more.Allow) {
		action = action.Set(next.Allow, path.Join(top, file))
	}
	return action
}

func (a *accepter) retry(more Options, refs ...string) next.Action {
	return a.Options.retry(a.repo, more, refs...)
}

// correct is the action that sends a result back with feedback.
func correct(ref string) next.Action { return next.Rework.On(ref).Asking(next.Feedback) }

// byReason lists files with their reasons, and gives a reason that several share only once.
func byReason(files []guardedFile) string {
	var order []string
	sharing := map[string][]string{}
	for _, file := range files {
		reason := file.reason
		if sharing[reason] == nil {
			order = append(order, reason)
		}
		sharing[reason] = append(sharing[reason], file.path)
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
