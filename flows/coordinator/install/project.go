package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/install/splice"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

// Attach makes the agents coordinators of a project, and saves the user's choices
// for it. It returns the files that changed. After an error none has.
func Attach(ctx context.Context, r *repo.Repo, agents []agent.Coordinator, choices settings.Flags) ([]string, error) {
	if _, err := r.Settings(ctx, choices); err != nil {
		return nil, err
	}
	var save func() error
	if len(choices) > 0 {
		save = func() error { return settings.Save(r.SettingsFile(), choices.Assignments()...) }
	}
	var b splice.Batch
	all := slices.Concat(gate.Coordinators(r), agents)
	if err := errors.Join(install(&b, agents), instruct(&b, r.Project.Root, all)); err != nil {
		return apply(&b, err, nil)
	}
	if err := r.Create(ctx); err != nil {
		return nil, err
	}
	return apply(&b, enlist(&b, r, all), save)
}

// Detach undoes Attach in the project. The user's hooks stay for other projects, and are inert here.
func Detach(r *repo.Repo, agents []agent.Coordinator) ([]string, error) {
	var b splice.Batch
	remaining := slices.DeleteFunc(gate.Coordinators(r), func(c agent.Coordinator) bool { return slices.Contains(agents, c) })
	return apply(&b, errors.Join(instruct(&b, r.Project.Root, remaining), enlist(&b, r, remaining)), nil)
}

// enlist makes agents the project's only coordinators.
func enlist(b *splice.Batch, r *repo.Repo, agents []agent.Coordinator) error {
	var names []byte
	for _, c := range coordinator.All() {
		if slices.Contains(agents, c) {
			names = fmt.Appendln(names, c.Name())
		}
	}
	return b.Edit(r.CoordinatorsFile(), 0o600, func([]byte) ([]byte, error) { return names, nil })
}
