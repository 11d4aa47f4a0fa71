package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// StatusError is a provider's refusal, with its own reason.
type StatusError struct {
	Status int
	Reason string // one printable line, without the key
}

func (e *StatusError) Error() string {
	what := "the provider refused the request"
	switch {
	case e.Status == http.StatusUnauthorized:
		what = "the provider rejected the key"
	case e.Status == http.StatusPaymentRequired:
		what = "the provider account needs funds"
	case e.Status == http.StatusTooManyRequests:
		what = "the provider is limiting requests"
	case e.Status >= http.StatusInternalServerError:
		what = "the provider failed"
	case e.Status < http.StatusBadRequest:
		what = "the provider redirects elsewhere, and the key goes only to the address in the settings"
	}
	return fmt.Sprintf("%s (%d: %s)", what, e.Status, e.Reason)
}

// Overflow reports whether the request was too long for the model. Servers
// share no code for that, only a few phrases.
func (e *StatusError) Overflow() bool {
	reason := strings.ToLower(e.Reason)
	return e.Status == http.StatusRequestEntityTooLarge || slices.ContainsFunc(
		[]string{"context length", "context size", "context window", "prompt is too long"},
		func(phrase string) bool { return strings.Contains(reason, phrase) })
}

// ReadError reads the refusal in resp, leaving out key if it is echoed.
func ReadError(resp *http.Response, key string) *StatusError {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // part of a reason is still a reason
	reason := reasonIn(body)
	if len(key) > 3 { // a placeholder such as "x" would garble the reason
		reason = strings.ReplaceAll(reason, key, "[key]")
	}
	return &StatusError{Status: resp.StatusCode, Reason: cmp.Or(oneLine(reason), http.StatusText(resp.StatusCode))}
}

// reasonIn finds the message in the usual shapes of error body.
func reasonIn(body []byte) string {
	var text string
	if json.Unmarshal(body, &text) == nil {
		return text
	}
	var shape struct{ Error, Message, Detail json.RawMessage }
	if json.Unmarshal(body, &shape) == nil {
		for _, inner := range []json.RawMessage{shape.Message, shape.Error, shape.Detail} {
			if inner != nil {
				return reasonIn(inner)
			}
		}
	}
	return string(body)
}

func oneLine(s string) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.500s", strings.Join(words, " "))
}
