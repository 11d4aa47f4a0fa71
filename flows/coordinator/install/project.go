package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/install/splice"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

// Attach makes the runtimes coordinators of a project, and saves the user's choices
// for it. It returns the files that changed. After an error none has.
func Attach(ctx context.Context, r *repo.Repo, runtimes []agent.Runtime, choices settings.Flags) ([]string, error) {
	if _, err := r.Settings(ctx, choices); err != nil {
		return nil, err
	}
	var save func() error
	if len(choices) > 0 {
		save = func() error { return settings.Save(r.SettingsFile(), choices.Assignments()...) }
	}
	var b splice.Batch
	all := slices.Concat(gate.Coordinators(r), runtimes)
	if err := errors.Join(install(&b, runtimes), instruct(&b, r.Project.Root, all)); err != nil {
		return apply(&b, err, nil)
	}
	if err := r.Create(ctx); err != nil {
		return nil, err
	}
	return apply(&b, enlist(&b, r, all), save)
}

// Detach undoes Attach in the project. The user's hooks stay for other projects, and are inert here.
func Detach(rep *repo.Repo, runtimes []agent.Runtime) ([]string, error) {
	var b splice.Batch
	remaining := slices.DeleteFunc(gate.Coordinators(rep), func(r agent.Runtime) bool { return slices.Contains(runtimes, r) })
	return apply(&b, errors.Join(instruct(&b, rep.Project.Root, remaining), enlist(&b, rep, remaining)), nil)
}

// enlist makes runtimes the project's only coordinators.
func enlist(b *splice.Batch, rep *repo.Repo, runtimes []agent.Runtime) error {
	var names []byte
	for _, r := range slices.Compact(slices.Sorted(slices.Values(runtimes))) {
		names = fmt.Appendln(names, r)
	}
	return b.Edit(gate.CoordinatorsFile(rep), 0o600, func([]byte) ([]byte, error) { return names, nil })
}
