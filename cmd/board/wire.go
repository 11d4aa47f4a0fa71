package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/review"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

type failure struct {
	Error fault.Report `json:"error"`
}

func statusOf(err error) int {
	if errors.As(err, new(*http.MaxBytesError)) {
		return http.StatusRequestEntityTooLarge
	}
	switch fault.KindOf(err) {
	case fault.BadInput:
		return http.StatusBadRequest
	case fault.NotFound:
		return http.StatusNotFound
	case fault.Internal:
		return http.StatusInternalServerError
	default: // the project, as it now is, does not allow it
		return http.StatusConflict
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the browser has gone
}

// query answers with what read returns, as JSON.
func query[T any](read func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if value, err := read(r); err != nil {
			writeJSON(w, statusOf(err), failure{fault.ReportOf(err)})
		} else {
			writeJSON(w, http.StatusOK, value)
		}
	}
}

// warning is what the user should know of a change that was made. The page shows it as it does a refusal.
type warning struct {
	Problem string        `json:"problem"`
	Actions []next.Action `json:"actions,omitempty"`
}

func warningFor(err error) warning { return warning{err.Error(), fault.ReportOf(err).Actions} }

func warningsOf(texts []string) (all []warning) {
	for _, text := range texts {
		all = append(all, warning{Problem: text})
	}
	return all
}

// outcome is the answer to a change.
type outcome struct {
	Task     status.Task `json:"task"`
	Warnings []warning   `json:"warnings,omitempty"`
}

// action changes what is selected as a request's body says, and returns the task with any warnings.
type action[Body any] func(context.Context, task.Selection, Body) (*task.Task, []warning, error)

// change applies act, and answers with the task as it then is.
func change[Body any](s *server, act action[Body]) http.HandlerFunc {
	return query(func(r *http.Request) (outcome, error) {
		var body Body
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&body); err != nil {
			return outcome{}, fault.BadInput.Errorf("read the request: %w", err)
		}
		s.changing.RLock()
		defer s.changing.RUnlock()
		sel, err := s.repo.ResolveToChange(r.PathValue("id"))
		if err != nil {
			return outcome{}, err
		}
		t, warnings, err := act(context.WithoutCancel(r.Context()), sel, body) // closing the tab undoes no decision
		if review.Failed(err) {
			return outcome{}, err
		}
		if err != nil {
			warnings = append(warnings, warningFor(err))
		}
		return outcome{status.Describe(t), warnings}, nil
	})
}

// sender sends a named event, whose data is JSON.
type sender func(event string, data any)

// stream answers with the server-sent events of feed, and a last one that says how it ended.
func stream(feed func(*http.Request, sender) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(event string, data any) {
			line, _ := json.Marshal(data) // only our own records are sent, and JSON has no line break
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, line)
			_ = http.NewResponseController(w).Flush() // a browser that has gone ends the request's context
		}
		switch err := feed(r, send); {
		case r.Context().Err() != nil:
		case err != nil:
			send("end", fault.ReportOf(err))
		default:
			send("end", nil)
		}
	}
}
