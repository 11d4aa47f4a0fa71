package notes

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Remote is another repository, by name or URL.
type Remote struct {
	repo  git.Repo
	where string
	named bool

	expected []object.ID
}

// FindRemote returns the remote at where; by default the current branch's, or origin.
func FindRemote(ctx context.Context, repo git.Repo, where string) (Remote, error) {
	out, err := repo.Run(ctx, "remote")
	if err != nil {
		return Remote{}, err
	}
	names := strings.Fields(string(out))
	if where == "" {
		out, err = repo.Run(ctx, "for-each-ref", "--format=%(if)%(HEAD)%(then)%(push:remotename)%(end)", "refs/heads")
		for _, name := range slices.Concat(strings.Fields(string(out)), []string{"origin"}, names) {
			if slices.Contains(names, name) {
				return Remote{repo: repo, where: name, named: true}, err
			}
		}
	}
	return Remote{repo: repo, where: where, named: slices.Contains(names, where)}, err
}

// Exists reports whether there is a remote at all.
func (r Remote) Exists() bool { return r.where != "" }

// String returns the remote's name, or its URL without credentials.
func (r Remote) String() string {
	if u, err := url.Parse(r.where); err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	return r.where
}

// URL returns where the remote is.
func (r Remote) URL(ctx context.Context) (string, error) {
	return r.repo.Line(ctx, "ls-remote", "--get-url", "--", r.where)
}

// PushingTo returns r as the place that a push reaches: at address, or by default
// its first push URL. That need not be where r is fetched from.
func (r Remote) PushingTo(ctx context.Context, address string) (_ Remote, err error) {
	if !r.named {
		return r, nil
	}
	if address == "" {
		if address, err = r.repo.Line(ctx, "remote", "get-url", "--push", "--", r.where); err != nil {
			return r, err
		}
	}
	fetched, err := r.URL(ctx)
	if address != fetched {
		r.where, r.named = address, false
	}
	return r, err
}

// Expecting returns r, whose offers also count any other ref that is at one of tips.
// A review server keeps what is pushed to it under refs of its own.
func (r Remote) Expecting(tips []object.ID) Remote {
	r.expected = tips
	return r
}

// tracking is our copy of the remote's notes.
func (r Remote) tracking() string {
	if r.named {
		return "refs/notes/dst-remotes/" + r.where
	}
	return fmt.Sprintf("refs/notes/dst-remotes/url-%.8x", sha256.Sum256([]byte(r.where)))
}
