package release

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v60/github"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/gitstate/notes"
)

const publicAPI = "api.github.com"

// hub is one repository on GitHub.
type hub struct {
	api         *github.Client
	owner, name string
}

func (h *hub) String() string { return h.owner + "/" + h.name }

func connect(ctx context.Context, b *provenance.Book, req Request) (*hub, error) {
	base, err := url.Parse(strings.TrimRight(cmp.Or(strings.TrimSpace(req.APIURL), "https://"+publicAPI), "/") + "/")
	if err != nil || base.Host == "" || base.Scheme != "https" && (base.Scheme != "http" || !net.ParseIP(base.Hostname()).IsLoopback() && base.Hostname() != "localhost") {
		return nil, fault.Setup.Errorf("GITHUB_API_URL is not an https address").Next(next.Do("set it like https://HOST/api/v3, or unset it for github.com"))
	}
	repo := strings.TrimSpace(req.Repo)
	if repo == "" {
		if repo, err = remoteRepo(ctx, b, base); err != nil {
			return nil, err
		}
	}
	owner, name, _ := strings.Cut(repo, "/")
	if !isName(owner) || !isName(name) {
		return nil, fault.BadInput.Errorf("cannot tell which GitHub repository is meant by %q", repo).Next(next.Do("add --repo OWNER/NAME"))
	}
	network := http.DefaultTransport.(*http.Transport).Clone()
	network.ResponseHeaderTimeout = longestWait
	api := github.NewClient(&http.Client{Transport: &transport{next: network, api: base, token: strings.TrimSpace(req.Token)}})
	api.BaseURL = base
	return &hub{api, owner, name}, nil
}

// remoteRepo returns the last two names in the address of the default remote.
func remoteRepo(ctx context.Context, b *provenance.Book, api *url.URL) (string, error) {
	var address string
	remote, err := notes.FindRemote(ctx, b.Git, "")
	if err == nil && remote.Exists() {
		address, err = remote.URL(ctx)
	}
	names := strings.FieldsFunc(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), func(r rune) bool { return r == '/' || r == ':' })
	switch {
	case err != nil:
		return "", err
	case len(names) < 3 || !strings.Contains(address, ":") || names[0] == "file":
		return "", fault.BadInput.Errorf("cannot tell which GitHub repository is meant: the default remote is local, or there is none").
			Next(next.Do("add --repo OWNER/NAME"))
	case api.Host == publicAPI && !strings.Contains(strings.ToLower(address), "github.com"): // the token may be another server's
		return "", fault.BadInput.Errorf("%s does not seem to be on github.com", remote).
			Next(next.Do("set GITHUB_API_URL to its server's https://HOST/api/v3, or add --repo OWNER/NAME"))
	}
	return strings.Join(names[len(names)-2:], "/"), nil
}

func isName(name string) bool {
	return strings.Trim(name, ".") != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// every collects the pages of a list, up to the first that has an item that is the last of interest.
func every[T any](list func(github.ListOptions) ([]T, *github.Response, error), last func(T) bool) (all []T, _ error) {
	for page := 1; ; {
		items, response, err := list(github.ListOptions{Page: page, PerPage: 100})
		if page > 1 && answered(err, http.StatusUnprocessableEntity) { // GitHub lists only the latest 1,000 releases
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage <= page || last != nil && len(items) > 0 && last(items[len(items)-1]) {
			return all, nil
		}
		page = response.NextPage
	}
}

func answered(err error, status int) bool {
	e, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && e.Response.StatusCode == status
}

// explain gives a failure to talk with GitHub its kind and its way out.
func (h *hub) explain(err error) error {
	if err == nil || fault.KindOf(err) != fault.Internal && !errors.As(err, new(*url.Error)) {
		return err
	}
	if e, ok := errors.AsType[*url.Error](err); ok { // its address may be a signed one
		if fault.KindOf(e.Err) != fault.Internal {
			return e.Err
		}
		return fault.Setup.Errorf("cannot reach GitHub: %w", e.Err).Next(next.Do("check the network and GITHUB_API_URL, then try again"))
	}
	e, ok := errors.AsType[*github.ErrorResponse](err)
	switch {
	case !ok:
		return err
	case answered(err, http.StatusNotFound):
		return fault.NotFound.Errorf("GitHub does not show %s, or a part of its release", h).
			Next(next.Do("check --repo; for a private repository set GITHUB_TOKEN"))
	case e.Response.StatusCode >= http.StatusInternalServerError:
		return fault.NoCapacity.Errorf("GitHub answered %s", e.Response.Status).Next(next.Do("try again later"))
	}
	return fault.Setup.Errorf("GitHub answered %s: %s", e.Response.Status, e.Message).
		Next(next.Do("set GITHUB_TOKEN to a token that can read the contents and pull requests of " + h.String()))
}
