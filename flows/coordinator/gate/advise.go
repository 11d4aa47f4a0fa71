package gate

import (
	"slices"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/settings"
	"git-dst/flows/settings/auth"
	"git-dst/flows/task"
)

// Advise is the value of the setting gate that turns denials into reminders.
const Advise = "advise"

// refusalLife is how long a provider that refused the account is taken to go on refusing.
const refusalLife = time.Hour

// whyOnlyAdvise says why the gate only advises, or returns "". Where no worker can
// run, a plan would cost tokens and save none.
func (s *session) whyOnlyAdvise(st *state, t turn) string {
	switch p, err := s.settings.ChosenProvider(); {
	case s.settings.Gate == Advise:
		return "the user has set it so"
	case err != nil:
		return "the workers' provider is not set up"
	case auth.Missing(p):
		return "workers have no key"
	case t.NoSandbox:
		return "the workers' sandbox cannot start"
	case time.Since(st.refusal(t.Refused)) < refusalLife:
		return "the workers' provider refuses the account"
	case s.repo.Project.Busy() != "":
		return "no worker can help while Git is in the middle of an operation"
	case s.unborn():
		return "workers need a first commit"
	}
	return ""
}

// unborn reports whether the project had no commit when the request began.
func (s *session) unborn() bool {
	before, ok := s.readSnapshot()
	return ok && before.Head == ""
}

// Keyless reports whether the workers' provider needs a key and has none.
func Keyless(s *settings.Settings) bool {
	p, err := s.ChosenProvider()
	return err == nil && auth.Missing(p)
}

// refusal returns when the provider refused the session's latest attempt, or the
// zero time if it did not. With no attempt in s, what was known before stands.
func (s *state) refusal(before time.Time) time.Time {
	var latest *task.Attempt
	for _, d := range s.deliverables(func(d deliverable) bool { return d.Last() != nil }) {
		if a := d.Last(); latest == nil || a.Ended.After(latest.Ended) {
			latest = a
		}
	}
	switch {
	case latest == nil:
		return before
	case latest.Failure != nil && latest.Failure.BadAccount:
		return latest.Ended
	}
	return time.Time{}
}

// remind words a denial as advice. Text costs tokens, so each kind comes once in a request.
func (s *session) remind(t turn, c call, denial, why string) (agent.Reply, error) {
	kind := c.kind()
	if slices.Contains(t.Reminded, kind) {
		return agent.Reply{}, nil
	}
	t.Reminded = append(t.Reminded, kind)
	return agent.Reply{Context: "Advice only, as " + why + ". " + denial}, s.writeTurn(t)
}
