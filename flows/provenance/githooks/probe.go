package githooks

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// A probe is a commit message that our hook answers instead of editing.
const (
	question = "chore: does git dst hear this?\n"
	answer   = "chore: git dst heard that\n"
)

// Probe proves that Git reaches this program, by having Git run
// prepare-commit-msg, the hook with the least effect, on a scratch message.
func Probe(ctx context.Context, dir string) error {
	s, err := locate(ctx, dir)
	if err != nil {
		return err
	}
	if missing := s.state().Missing(); len(missing) > 0 {
		return fault.Setup.Errorf("these hooks in %s do not call git dst: %s", s.dir, fault.Some(missing)).Next(next.HooksInstall.On().With(next.Git))
	}
	scratch, err := os.MkdirTemp("", "git-dst-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	message := filepath.Join(scratch, "COMMIT_EDITMSG")
	if err := os.WriteFile(message, []byte(question), 0o600); err != nil {
		return err
	}
	err = s.project.RunHook(ctx, string(PrepareCommitMsg), message, "message")
	switch {
	case strings.Contains(read(message), answer):
		return nil
	case err != nil:
		return fault.Setup.Errorf("the %s hook failed before it reached git dst: %w", PrepareCommitMsg, err)
	}
	return fault.Setup.Errorf("Git ran the %s hook, but it did not reach git dst", PrepareCommitMsg).
		Next(next.Do("check that git-dst is on PATH, and that HUSKY=0 or LEFTHOOK=0 is not set"))
}

// AnswerProbe answers if the message file is a probe, and reports whether it was.
func AnswerProbe(file string) (bool, error) {
	if !strings.Contains(read(file), question) {
		return false, nil
	}
	return true, os.WriteFile(file, []byte(answer), 0o600)
}
