package provider

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestReasonIsOnePrintableLineWithoutTheKey(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"message":"bad key \u0073k-secret"}}`:                                                               "bad key [key]",
		`{"message":null,"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":\"too long\"}"}}}`: "too long",
		`{"error":"no such model"}`:        "no such model",
		`{"detail":"\u001b[2Jslow\ndown"}`: "[2Jslow down",
		"<h1>Bad\r\nGateway</h1>":          "<h1>Bad Gateway</h1>",
		"":                                 "Unauthorized",
	} {
		resp := http.Response{StatusCode: http.StatusUnauthorized, Body: io.NopCloser(strings.NewReader(body))}
		if got := ReadError(&resp, "sk-secret").Reason; got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}

func TestListModels(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/models" || r.Header.Get("Authorization") != "Bearer right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"data":[{"id":"m","context_window":9,"effort":{"supported_levels":["low"]}}]}`)
	}))
	defer server.Close()
	p := Provider{BaseURL: server.URL + "/v1/"}
	if models, err := ListModels(t.Context(), p, "right"); fmt.Sprint(models) != "[{m {[low]}}]" {
		t.Errorf("%v, %v", models, err)
	}
	if _, err := ListModels(t.Context(), p, "wrong"); err == nil || !strings.Contains(err.Error(), "rejected the key") {
		t.Errorf("err = %v", err)
	}
}
