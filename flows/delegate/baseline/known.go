package baseline

import (
	"maps"
	"slices"

	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
)

// Writes is what an attempt changed, as the difference between two trees.
type Writes struct {
	Deliverable *task.Deliverable
	Attempt     *task.Attempt
	From, To    object.ID
}

// WritesOf returns the changes from an attempt's baseline to its result.
func WritesOf(d *task.Deliverable, a *task.Attempt) Writes {
	return Writes{Deliverable: d, Attempt: a, From: a.Baseline.Tree, To: a.Tree}
}

// Knowing returns known plus the files that are a worker's own, which a sandbox may show
// even where their names are withheld. Two kinds of file are not the worker's own:
//
//   - One that it only edited, unless that was known already. The rest of it is the user's.
//   - One under a withhold rule that is newer than the write. The worker could then still
//     read what the rule protects, and may have moved or copied it there.
func Knowing(r *repo.Repo, s *settings.Settings, known view.Known, w Writes) (view.Known, error) {
	changes, err := object.Diff(r.Clone.Objects, w.From, w.To)
	if err != nil {
		return nil, err
	}
	all := view.Known{}
	maps.Copy(all, known)
	for _, change := range changes {
		_, isKnown := known[change.Path]
		if (isKnown || !change.Old.Leaf().Exists()) && !w.predateRule(r, s, change.Path) {
			all[change.Path] = change.New.ID
		}
	}
	return all, nil
}

// predateRule reports whether file was written before a rule came to withhold it. Earlier attempts
// count too: a rework carries their files along unseen, so that they look like writes of its own.
func (w Writes) predateRule(r *repo.Repo, s *settings.Settings, file string) bool {
	newer := func(a *task.Attempt) bool { return s.NewlyWithholds(file, a.Baseline.Withhold) }
	return newer(w.Attempt) || slices.ContainsFunc(w.Deliverable.Attempts[:w.Attempt.N-1], func(earlier *task.Attempt) bool {
		if earlier.Result == "" || !newer(earlier) {
			return false
		}
		changed, err := differing(r, earlier.Baseline.Tree, earlier.Tree, []string{file})
		return err != nil || len(changed) > 0 // a result that has been removed may have had it
	})
}

// KnownIn returns what a sandbox on an attempt's result may show of the files whose names are withheld.
func KnownIn(r *repo.Repo, s *settings.Settings, d *task.Deliverable, a *task.Attempt) (view.Known, error) {
	known := maps.Clone(a.Baseline.Known)
	maps.DeleteFunc(known, func(file string, _ object.ID) bool { return s.NewlyWithholds(file, a.Baseline.Withhold) })
	return Knowing(r, s, known, WritesOf(d, a))
}
