package board

import (
	"strings"
	"testing"

	"git-dst/flows/coordinator/gate"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/flows/task"
)

// Another process may finish an attempt after a request is resolved, and before it is applied.
func TestAVerdictIsOnTheAttemptThatWasSeen(t *testing.T) {
	u := newProject(t)
	id := u.run("--scope", "a.txt", "Write a\n$ echo a >a.txt")
	t.Setenv("HOME", u.Home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_STATE_HOME", "")
	r, err := repo.Open(t.Context(), u.Dir)
	u.Must(err)
	defer r.Close()
	sel, err := r.ResolveToChange(id)
	u.Must(err)
	sel.Seen = map[string]int{"main": 1}
	u.Run("dst", "rework", id, "$ echo b >a.txt")

	reviewer := review.Reviewer{Repo: r, CallerStarts: true}
	_, accept := reviewer.Accept(t.Context(), sel, review.Options{})
	_, rework := reviewer.Rework(t.Context(), sel, task.Verdict{}, task.Grants{})
	_, reject := reviewer.Reject(sel, task.Verdict{})
	_, done := reviewer.Done(sel, task.Verdict{}, gate.Own)
	for name, err := range map[string]error{"accept": accept, "rework": rework, "reject": reject, "done": done} {
		if err == nil || !strings.Contains(err.Error(), "newer attempt") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	u.expect(id, "ready", "")
}
