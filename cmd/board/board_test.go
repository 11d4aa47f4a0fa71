package board

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"git-dst/flows/repo"
)

const address = "127.0.0.1:7000"

// newServer returns the board of an empty project, whose user has no settings and no key.
func newServer(t *testing.T) *server {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"DEEPSEEK_API_KEY", "OPENAI_API_KEY"} {
		t.Setenv(name, "")
	}
	dir := filepath.Join(home, "project")
	if out, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, out)
	}
	r, err := repo.Open(t.Context(), dir)
	if err == nil {
		err = r.Create(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return &server{repo: r, auth: newAuthenticator(7000)}
}

// ask makes a request as the board's own page does, after spoil has had it.
func ask(t *testing.T, s *server, route, body string, spoil func(*http.Request)) *httptest.ResponseRecorder {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond) // for the streams
	defer cancel()
	method, path, _ := strings.Cut(route, " ")
	r := httptest.NewRequestWithContext(ctx, method, "http://"+address+path, strings.NewReader(body))
	r.Header.Set("Origin", "http://"+address)
	r.Header.Set("Sec-Fetch-Site", "same-origin")
	if s.auth != nil {
		r.AddCookie(&http.Cookie{Name: s.auth.cookie, Value: s.auth.session})
	}
	if spoil != nil {
		spoil(r)
	}
	w := httptest.NewRecorder()
	s.handler().ServeHTTP(w, r)
	return w
}

// everyRoute is a request for each registered route and each embedded file.
func everyRoute(t *testing.T, s *server) (routes []string) {
	t.Helper()
	fill := strings.NewReplacer("{$}", "", "{id}", "abcd1234", "{id...}", "abcd1234/main")
	for pattern := range s.routes() {
		routes = append(routes, fill.Replace(pattern))
	}
	for path := range files(t) {
		routes = append(routes, "GET /"+path)
	}
	return routes
}

func files(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(assets, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := assets.ReadFile(path)
		all[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func header(name, value string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set(name, value) }
}

func host(name string) func(*http.Request) {
	return func(r *http.Request) {
		r.Host = name
		r.Header.Set("Origin", "http://"+name)
	}
}

func TestEveryRouteIsFenced(t *testing.T) {
	s := newServer(t)
	refusals := []struct {
		name   string
		server *server
		spoil  func(*http.Request)
		want   int
	}{
		{"no cookie", s, header("Cookie", ""), 401},
		{"an empty cookie", s, header("Cookie", s.auth.cookie+"="), 401},
		{"another run's cookie", s, header("Cookie", s.auth.cookie+"="+newAuthenticator(7000).session), 401},
		{"the token as a cookie", s, header("Cookie", s.auth.cookie+"="+s.auth.token), 401},
		{"a foreign host", s, host("example.com:7000"), 403},
		{"a host that only starts like ours", s, host("127.0.0.1.example.com:7000"), 403},
		{"no host", s, host(""), 403},
		{"a foreign origin", s, header("Origin", "http://example.com"), 403},
		{"another port's origin", s, header("Origin", "http://127.0.0.1:7001"), 403},
		{"an opaque origin", s, header("Origin", "null"), 403},
		{"a cross-site request", s, header("Sec-Fetch-Site", "cross-site"), 403},
		{"a same-site request", s, header("Sec-Fetch-Site", "same-site"), 403},
		{"too large a body", s, func(r *http.Request) { r.ContentLength = maxBody + 1 }, 413},
		{"no authenticator", &server{repo: s.repo}, nil, 503},
	}
	for _, route := range everyRoute(t, s) {
		refused := "git dst: "
		if strings.Contains(route, " /api/") {
			refused = `{"error":{"kind":"refused"`
		}
		for _, c := range refusals {
			if w := ask(t, c.server, route, "{}", c.spoil); w.Code != c.want || !strings.HasPrefix(w.Body.String(), refused) {
				t.Errorf("%s with %s: got %d %.80q, want %d", route, c.name, w.Code, w.Body, c.want)
			}
		}
		// Unspoiled, it reaches its handler: the refusals above were the fence's doing.
		w := ask(t, s, route, "{}", nil)
		if w.Code >= 400 && !strings.Contains(w.Body.String(), `no task \"abcd1234\"`) {
			t.Errorf("%s: got %d %.80q", route, w.Code, w.Body)
		}
		if got := w.Header().Get("Content-Security-Policy"); !strings.Contains(got, "default-src 'none'") || strings.Contains(got, "unsafe") {
			t.Errorf("%s: the content security policy is %q", route, got)
		}
	}
}

func TestOnlyTheTokenBuysTheCookie(t *testing.T) {
	s := newServer(t)
	stranger := header("Cookie", "")
	for _, route := range []string{"GET /?token=", "GET /?token=" + s.auth.session, "GET /api/open?token=" + s.auth.token, "POST /?token=" + s.auth.token} {
		if w := ask(t, s, route, "", stranger); w.Code != 401 || w.Header().Get("Set-Cookie") != "" {
			t.Errorf("%s: got %d and the cookie %q", route, w.Code, w.Header().Get("Set-Cookie"))
		}
	}
	w := ask(t, s, "GET /?token="+s.auth.token, "", stranger)
	want := s.auth.cookie + "=" + s.auth.session + "; Path=/; HttpOnly; SameSite=Strict"
	if h := w.Header(); w.Code != 303 || h.Get("Location") != "/" || h.Get("Set-Cookie") != want {
		t.Errorf("got %d %v, want a redirect to / with %s", w.Code, h, want)
	}
	if w := ask(t, s, "GET /", "", host("localhost:8000")); w.Code != 200 {
		t.Errorf("through a forwarded port: got %d", w.Code)
	}
}

func TestBadRequests(t *testing.T) {
	s := newServer(t)
	unsized := func(r *http.Request) {
		r.ContentLength, r.Body = -1, io.NopCloser(strings.NewReader(`{"reason":"`+strings.Repeat("x", maxBody)+`"}`))
	}
	for _, c := range []struct {
		route, body string
		spoil       func(*http.Request)
		want        int
	}{
		{"POST /api/rework/abcd1234", "", unsized, 413},
		{"POST /api/rework/abcd1234", "{", nil, 400},
		{"POST /api/launch/abcd1234", `{"flags":{"access":"full-access"}}`, nil, 400},
		{"POST /api/approve/abcd1234", `{"revision":"1","provider":"other"}`, nil, 400},
		{"POST /api/accept/", "", nil, 404}, // never the latest task
		{"GET /api/accept/abcd1234", "", nil, 405},
		{"GET /api/spending?days=100000", "", nil, 400},
		{"GET /api/closed?older=x", "", nil, 400},
	} {
		if w := ask(t, s, c.route, cmp.Or(c.body, "{}"), c.spoil); w.Code != c.want {
			t.Errorf("%s %s: got %d %.80q, want %d", c.route, c.body, w.Code, w.Body, c.want)
		}
	}
}
