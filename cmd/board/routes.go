package board

import (
	"embed"
	"net/http"
)

//go:embed assets
var assets embed.FS

// routes is everything that the board serves. An id is TASK, TASK/NAME or TASK/NAME/N.
func (s *server) routes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /{$}": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.ServeFileFS(w, r, assets, "assets/index.html")
		}),
		"GET /assets/": http.FileServerFS(assets),

		"GET /api/open":                query(s.openTasks),
		"GET /api/closed":              query(s.closedTasks),
		"GET /api/spending":            query(s.spending),
		"GET /api/routing":             query(s.routing),
		"GET /api/catalog":             query(s.catalog),
		"GET /api/task/{id}":           query(s.task),
		"GET /api/plan/{id}":           query(s.plan),
		"GET /api/deliverable/{id...}": query(s.deliverable),
		"GET /api/diff/{id...}":        query(s.diff),

		"GET /api/events":             stream(s.events),
		"GET /api/transcript/{id...}": stream(s.transcript),

		"POST /api/plan/{id}":      change(s, s.replacePlan),
		"POST /api/approve/{id}":   change(s, s.approve),
		"POST /api/discard/{id}":   change(s, s.discard),
		"POST /api/accept/{id...}": change(s, s.accept),
		"POST /api/rework/{id...}": change(s, s.rework),
		"POST /api/reject/{id...}": change(s, s.reject),
		"POST /api/done/{id...}":   change(s, s.done),
		"POST /api/cancel/{id...}": change(s, s.cancel),
		"POST /api/launch/{id...}": change(s, s.launch),
		"POST /api/halt/{id...}":   change(s, s.halt),
		"POST /api/resume/{id...}": change(s, s.resume),
	}
}

// handler puts one fence around all routes, so that none can be added outside it.
func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range s.routes() {
		mux.Handle(pattern, handler)
	}
	return fence(s.auth, mux)
}
