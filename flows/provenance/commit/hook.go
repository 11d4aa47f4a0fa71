// Package commit is what Git's hooks do: it keeps unreviewed work out of a
// commit, points the message at the receipts of what is in it, and records them.
// When there is nothing to do, a hook starts no Git.
package commit

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/provenance/githooks"
	"git-dst/flows/repo"
	"git-dst/gitstate/history"
	"git-dst/gitstate/project"
)

// Call is Git running a hook, at the top of the work tree.
type Call struct {
	Name  githooks.Name
	Dir   string
	Args  []string
	Input io.Reader
	Agent Agent
}

// Agent is the coordinating agent that makes a commit. It is zero if a person does.
type Agent struct {
	Session string
	// Unauthorized returns those of the files that no plan of the session lets it change.
	Unauthorized func(r *repo.Repo, session string, files []string) ([]string, error)
}

// arg returns Git's i'th argument, or the variable that the pre-commit framework passes instead.
func (c Call) arg(i int, variable string) string {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return os.Getenv(variable)
}

// Answer does a hook's work. Only a refusal or a malformed call is an error:
// a fault of ours must not cost anyone their commit or push, so it is a warning.
func Answer(ctx context.Context, c Call) (warning string, _ error) {
	switch {
	case !slices.Contains(githooks.Names(), c.Name):
		return "", fault.BadInput.Errorf("git dst has no Git hook %q; %s", c.Name, fault.Choices(githooks.Names()))
	case len(c.Args) == 0 && (c.Name == githooks.PrepareCommitMsg || c.Name == githooks.CommitMsg):
		return "", fault.BadInput.Errorf("the %s hook needs the message's file", c.Name).Next(next.Do(`pass on Git's arguments, with "$@"`))
	case c.Name == githooks.PrePush:
		if err := prePush(ctx, c); err != nil {
			return "the commits are being pushed without their receipts: " + fault.ReportOf(err).Message, nil
		}
		return "", nil
	}
	var objections []next.Notice
	w, err := openWithoutGit(c.Dir)
	if err == nil {
		defer w.close()
		switch c.Name {
		case githooks.PreCommit:
			w.markIdle()
			objections, err = w.objections(ctx, c.Agent)
		case githooks.PrepareCommitMsg, githooks.CommitMsg:
			err = w.message(ctx, c.Name, c.Args[0])
		case githooks.PostCommit:
			err = w.committed(ctx)
		default:
			err = w.rewritten(ctx, c)
		}
	}
	switch {
	case err == nil:
		return raise(objections, c.Agent)
	case c.Name == githooks.PreCommit:
		return "this commit was not checked for unreviewed work: " + fault.ReportOf(err).Message, nil
	}
	notice := UnrecordedNotice(err)
	return next.ForShell(notice.Text, notice.Actions...), nil
}

// UnrecordedNotice tells of a failure to record a commit's receipts.
func UnrecordedNotice(err error) next.Notice {
	repair := []next.Action{next.Do("this commit's receipts may not be recorded. Mend that").Also(), next.Verify.On().With(next.Repair).Then()}
	return next.Notice{Text: err.Error(), Actions: slices.Concat(fault.ActionsOf(err), repair)}
}

// worktree is where a commit is made.
type worktree struct {
	*project.Project
	repo *repo.Repo // nil if no worker ever ran for this project
	book *provenance.Book
}

func openWithoutGit(dir string) (*worktree, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	if r, ok := repo.OpenWithoutGit(dir); ok {
		return worktreeOf(r), nil
	}
	p, err := project.FindWithoutGit(dir)
	if err != nil {
		return nil, err
	}
	return &worktree{Project: p, book: provenance.Blank(p.Root)}, nil
}

func worktreeOf(r *repo.Repo) *worktree {
	return &worktree{r.Project, r, provenance.Blank(r.Project.Root)}
}

func (w *worktree) close() {
	if _ = w.book.Close(); w.repo != nil {
		w.repo.Close()
	}
}

// markIdle spares the later hooks of a commit their start, if it can have no receipt.
func (w *worktree) markIdle() {
	caller, ok := history.FindCaller("commit")
	if !ok || amends(caller) || w.Busy() != "" || history.MayRecommit(w.GitDir) {
		return
	}
	if _, names, err := w.awaited(); err == nil && len(names) == 0 {
		githooks.MarkIdle(caller.PID)
	}
}

// has reports whether the work tree has a path.
func (w *worktree) has(path string) bool {
	_, err := os.Lstat(filepath.Join(w.Root, path))
	return err == nil
}
