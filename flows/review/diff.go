package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/git"
)

// resultOf returns the selected attempt of d, or its latest with a result, if that can still be read.
func resultOf(r *repo.Repo, sel task.Selection, d *task.Deliverable) (*task.Attempt, error) {
	a, ref := d.Result(), sel.Task.Ref(d)
	if sel.Attempt > 0 {
		a = d.Attempts[sel.Attempt-1]
	}
	if a == nil || a.Result == "" {
		return nil, fault.NotFound.Errorf("%s has no result; it is %s", ref, standing.Of(sel.Task, d).Label).Next(next.Show.On(ref))
	}
	return a, r.CheckStored(sel.Task, d, a)
}

// IgnoredOption is an option of Diff that adds the ignored files that are kept beside each result.
const IgnoredOption = "--ignored"

// Diff returns what 'git diff' shows of the selected results, one after another.
// The text is a worker's, and may hold any byte.
func Diff(ctx context.Context, r *repo.Repo, sel task.Selection, options, paths []string) ([]byte, error) {
	withIgnored := slices.Contains(options, IgnoredOption)
	options = slices.DeleteFunc(slices.Clone(options), func(o string) bool { return o == IgnoredOption })
	var out bytes.Buffer
	var none error
	here, shown := git.User(filepath.Join(r.Project.Root, r.Project.Prefix)), false
	forPrograms := []string{"--name-only", "--name-status", "--numstat", "--raw", "-z", "--quiet"}
	headings := len(sel.Deliverables(sel.Task)) > 1 && !slices.ContainsFunc(options, func(o string) bool { return slices.Contains(forPrograms, o) })
	for _, d := range sel.Task.Ordered(sel.Deliverables(sel.Task)...) {
		if len(sel.Names) > 0 && !slices.Contains(sel.Names, d.Name) {
			continue
		}
		a, err := resultOf(r, sel, d)
		if err != nil || !sel.Exact() && d.In(task.Rejected, task.Cancelled) {
			none = cmp.Or(none, err)
			continue
		}
		if shown = true; headings && a.Stat.Files > 0 {
			fmt.Fprintf(&out, "# %s\n", sel.Task.Ref(d))
		}
		tree := a.Tree
		if withIgnored {
			if tree, _, err = takeIgnored(r, a, func(string) bool { return true }); err != nil {
				return nil, err
			}
		}
		diff, err := r.Clone.Diff(ctx, here, a.Baseline.Tree, tree, options, paths)
		if out.Write(diff); git.Exited(err, 1) {
			return out.Bytes(), ErrDiffers
		} else if err != nil {
			return nil, fault.BadInput.Errorf("%s", withoutUsage(err)).Next(next.Do("see 'git help diff' for its options"))
		}
	}
	if !shown {
		return nil, none
	}
	return out.Bytes(), nil
}

// withoutUsage is Git's complaint about an option, less the page of usage that it prints after it.
func withoutUsage(err error) string {
	complaint, _, _ := strings.Cut(err.Error(), "\n")
	return complaint
}

// FileDiff is the change to one file.
type FileDiff = clone.FileDiff

// FileDiffs is Diff as data, for the one deliverable that is selected.
func FileDiffs(ctx context.Context, r *repo.Repo, sel task.Selection) ([]*FileDiff, error) {
	_, a, err := oneResult(r, sel)
	if err != nil {
		return nil, err
	}
	return r.Clone.FileDiffs(ctx, r.Project.Git(), a.Baseline.Tree, a.Tree)
}

func oneResult(r *repo.Repo, sel task.Selection) (*task.Deliverable, *task.Attempt, error) {
	d, err := sel.One()
	if err != nil {
		return nil, nil, err
	}
	a, err := resultOf(r, sel, d)
	return d, a, err
}

// ErrDiffers is the answer to options such as --exit-code and --quiet.
var ErrDiffers = errors.New("there are differences")
