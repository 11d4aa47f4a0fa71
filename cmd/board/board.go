// Package board is the door in a browser: one page, served on loopback, to
// watch, steer and review work. Like every door it calls flows and holds no rule.
package board

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
)

// server answers for one work tree.
type server struct {
	repo   *repo.Repo
	auth   *authenticator
	notify next.Notify

	changing sync.RWMutex // shared by the changes that are under way
}

// Serve serves r's board on a loopback port, or any free one for 0, until ctx
// ends. It gives ready the URL that lets a browser in, and notify what it recovers.
func Serve(ctx context.Context, r *repo.Repo, port int, ready func(url string), notify next.Notify) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fault.Setup.Errorf("%w", err).Next(next.Do("choose another port with --port"), next.Do("leave it out to get a free one"))
	}
	defer listener.Close()
	// A project's first task would otherwise choose a place for the state that r does not know.
	if err := r.Create(ctx); err != nil {
		return err
	}
	s := &server{repo: r, auth: newAuthenticator(listener.Addr().(*net.TCPAddr).Port), notify: notify}
	web := &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	ready(fmt.Sprintf("http://%s/?token=%s", listener.Addr(), s.auth.token))
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Shutdown would wait seconds for the spare connections that browsers open. Only changes need to finish.
	err = web.Close()
	s.changing.Lock()
	return err
}
