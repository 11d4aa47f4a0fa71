package review

import (
	"path"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/scope"
	"git-dst/gitstate/object"
)

// guardedFile is a changed file, with why it must be named.
type guardedFile struct {
	path string
	hazard
}

// allows reports whether the user has named file as exactly as its hazard demands.
func (o Options) allows(file guardedFile) bool {
	return slices.Contains(o.Allow, file.path) || file.ordinary && scope.Scope(o.Allow).Covers(file.path)
}

// toAllow returns the shortest way to name files. One directory stands for all the ordinary
// ones, unless it would also take ignored files, which the user has not asked for.
func (a *accepter) toAllow(files []guardedFile) []string {
	var exact, ordinary []string
	for _, file := range files {
		if file.ordinary {
			ordinary = append(ordinary, file.path)
		} else {
			exact = append(exact, file.path)
		}
	}
	if len(ordinary) > 1 {
		if dir := commonDirectory(ordinary); !a.keepsIgnoredIn(dir) {
			return append(exact, dir)
		}
	}
	return slices.Sorted(slices.Values(append(exact, ordinary...)))
}

func commonDirectory(files []string) string {
	dir := path.Dir(files[0])
	for dir != scope.Everything && slices.ContainsFunc(files, func(file string) bool { return !strings.HasPrefix(file, dir+"/") }) {
		dir = path.Dir(dir)
	}
	return dir
}

// keepsIgnoredIn reports whether dir may hold ignored files that the options leave beside a result.
func (a *accepter) keepsIgnoredIn(dir string) bool {
	return slices.ContainsFunc(a.incoming, func(in *incoming) bool {
		files, err := a.repo.Clone.Changed("", in.result.IgnoredTree)
		return err != nil || slices.ContainsFunc(files, scope.Scope{dir}.Covers)
	})
}

// checkAllowed refuses an entry of Allow that names no file of a result, if ignored files would be
// left behind: it is probably one of them, mistyped. For any other file a mistake leads to its own refusal.
func (a *accepter) checkAllowed() error {
	leavesIgnored := func(in *incoming) bool { return len(in.result.IgnoredNames) > 0 }
	if len(a.Allow) == 0 || !slices.ContainsFunc(a.incoming, leavesIgnored) {
		return nil
	}
	files, err := a.allowable()
	if err != nil {
		return err
	}
	namesFile := func(entry string) bool { return slices.ContainsFunc(files, scope.Scope{entry}.Covers) }
	i := slices.IndexFunc(a.Allow, func(entry string) bool { return !namesFile(entry) })
	if i < 0 {
		return nil
	}
	refusal := fault.BadInput.Errorf("%s is allowed, but no result changes or keeps a file there; nothing was changed", a.Allow[i])
	// We print paths from the top of the project, and they may be typed in a directory below it.
	if fromTop, ok := strings.CutPrefix(a.Allow[i]+"/", a.repo.Project.Prefix); ok && namesFile(path.Clean(fromTop)) {
		meant := a.Options
		meant.Allow = slices.Clone(a.Allow)
		meant.Allow[i] = path.Clean(fromTop)
		return refusal.Next(meant.retry(a.repo, Options{}, a.refs()...))
	}
	return refusal.Next(next.Show.On(a.refs()...).Saying("to list the files"))
}

// allowable lists the files that Allow may name. Those of the task's other results count,
// since our advice keeps the options of a whole task when it names one deliverable.
func (a *accepter) allowable() (files []string, _ error) {
	var changes [][2]object.ID
	for _, d := range a.task.Deliverables {
		if result := d.Result(); result != nil && a.repo.CheckStored(a.task, d, result) == nil {
			changes = append(changes, [2]object.ID{result.Baseline.Tree, result.Tree}, [2]object.ID{"", result.IgnoredTree})
		}
	}
	earlier, err := a.earlier()
	if err != nil {
		return nil, err
	}
	for _, p := range earlier {
		changes = append(changes, [2]object.ID{p.Base, p.Result})
	}
	for _, trees := range changes {
		changed, err := a.repo.Clone.Changed(trees[0], trees[1])
		if err != nil {
			return nil, err
		}
		files = append(files, changed...)
	}
	return files, nil
}
