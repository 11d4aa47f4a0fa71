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
	Status int    // 402 for any lack of funds, which OpenAI reports as 429
	Reason string // one printable line, without the key
}

func (e *StatusError) Error() string {
	what := "the provider refused the request"
	switch {
	case e.Status == http.StatusUnauthorized:
		what = "the provider rejected the key"
	case e.Status == http.StatusPaymentRequired:
		what = "the provider account needs funds"
	case e.Status == http.StatusNotFound:
		what = "the provider has no such model, or its base_url is wrong"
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
	return e.Status == http.StatusRequestEntityTooLarge || containsAny(strings.ToLower(e.Reason),
		"context length", "context size", "context window", "context limit", "model length", "prompt is too long")
}

// ReadError reads the refusal in resp, leaving out key if it is echoed.
func ReadError(resp *http.Response, key string) *StatusError {
	return ParseError(resp.StatusCode, ErrorBody(resp), key)
}

// ErrorBody reads as much of an error reply as its reason can need.
func ErrorBody(resp *http.Response) []byte {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // part of a reason is still a reason
	return body
}

// ParseError finds the reason in the body of a refusal, leaving out key if it is echoed.
func ParseError(status int, body []byte, key string) *StatusError {
	reason := reasonIn(body)
	if len(key) > 3 { // a placeholder such as "x" would garble the reason
		reason = strings.ReplaceAll(reason, key, "[key]")
	}
	if containsAny(string(body), `"insufficient_quota"`, `"credit_balance_exhausted"`, `_spend_limit_exceeded"`, `_usage_limit_exceeded"`) {
		status = http.StatusPaymentRequired
	}
	return &StatusError{Status: status, Reason: cmp.Or(OneLine(reason, 500), http.StatusText(status))}
}

// reasonIn finds the message in the usual shapes of error body.
func reasonIn(body []byte) string {
	var text string
	if json.Unmarshal(body, &text) == nil {
		return text
	}
	var shape struct {
		Error, Message, Detail *json.RawMessage
		Metadata               struct{ Raw string } // OpenRouter's own message says only that another server failed
	}
	_ = json.Unmarshal(body, &shape) // any other body is its own reason
	if shape.Metadata.Raw != "" {
		return reasonIn([]byte(shape.Metadata.Raw))
	} else if inner := cmp.Or(shape.Message, shape.Error, shape.Detail); inner != nil {
		return reasonIn(*inner)
	}
	return string(body)
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// OneLine makes a provider's or a model's text one printable line of at most limit characters.
func OneLine(s string, limit int) string {
	s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	runes := []rune(s)
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
