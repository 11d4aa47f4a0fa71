package board

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task/plan"
)

// maxBody is the most that a request may carry: a plan is the largest thing sent.
const maxBody = plan.MaxBytes

// policy lets the page load only the board's own files, and parse no markup from a string.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// authenticator holds the secrets of one run of the board.
type authenticator struct {
	token   string // in the printed URL
	session string // in the cookie that the token buys
	cookie  string // its name, which has the port, as browsers share cookies among ports
}

func newAuthenticator(port int) *authenticator {
	return &authenticator{token: rand.Text(), session: rand.Text(), cookie: fmt.Sprint("git-dst-", port)}
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (a *authenticator) hasToken(r *http.Request) bool {
	return r.Method == http.MethodGet && r.URL.Path == "/" && same(r.URL.Query().Get("token"), a.token)
}

func (a *authenticator) hasCookie(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(a.cookie), func(c *http.Cookie) bool { return same(c.Value, a.session) })
}

// refused is the kind of problem of a request that the fence turns away.
const refused fault.Kind = "refused"

// refusal returns the status with which r is turned away and why, or no error.
func (a *authenticator) refusal(r *http.Request) (status int, err error) {
	host := (&url.URL{Host: r.Host}).Hostname()
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	openURL := next.Do("open the URL that 'git dst board' printed")
	switch {
	case a == nil:
		return http.StatusServiceUnavailable, refused.Errorf("the board cannot tell who is asking").Next(next.Do("run 'git dst board' again"))
	case host != "127.0.0.1" && host != "localhost":
		return http.StatusForbidden, refused.Errorf("the board answers only to 127.0.0.1 and localhost").Next(openURL)
	// A page on another local port is "same-site", and its requests carry the cookie.
	case origin != "" && origin != "http://"+r.Host, site != "" && site != "none" && site != "same-origin":
		return http.StatusForbidden, refused.Errorf("the board answers no other site").Next(next.Do("paste the URL that 'git dst board' printed into the address bar"))
	case !a.hasCookie(r) && !a.hasToken(r):
		return http.StatusUnauthorized, refused.Errorf("this browser is not signed in").Next(openURL)
	case r.ContentLength > maxBody:
		return http.StatusRequestEntityTooLarge, refused.Errorf("the request is larger than %d MiB", maxBody>>20)
	}
	return 0, nil
}

// fence lets only the board's own page, in a browser that has shown the token, reach inner.
func fence(a *authenticator, inner http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin") // under no-referrer, the page's own Origin may be sent as null
		h.Set("Cache-Control", "no-store")
		switch status, err := a.refusal(r); {
		case err != nil && !strings.HasPrefix(r.URL.Path, "/api/"): // a person reads it
			http.Error(w, "git dst: "+fault.ReportOf(err).Message+".", status)
		case err != nil:
			writeJSON(w, status, failure{fault.ReportOf(err)})
		case a.hasToken(r):
			http.SetCookie(w, &http.Cookie{Name: a.cookie, Value: a.session, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			inner.ServeHTTP(w, r)
		}
	})
}
