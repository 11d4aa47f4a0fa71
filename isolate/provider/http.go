package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Do sends req. It follows no redirect, so a key reaches one address only.
func Do(req *http.Request) (*http.Response, error) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return client.Do(req)
}

// Endpoint joins a base URL, as a user may write it, and a path.
func Endpoint(base, path string) string { return strings.TrimRight(base, "/") + path }

// SetBearer authorizes a request to a provider's base_url, unless key is empty.
func SetBearer(h http.Header, key string) {
	if key != "" {
		h.Set("Authorization", "Bearer "+key)
	}
}

// Listing is a model as its provider lists it. Most state only the ID.
type Listing struct {
	ID     string `json:"id"`
	Effort struct {
		Levels []string `json:"supported_levels"`
	} `json:"effort"`
}

// ListModels asks p for its models, which costs nothing and proves the key.
func ListModels(ctx context.Context, p Provider, key string) ([]Listing, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, Endpoint(p.BaseURL, "/models"), nil)
	if err != nil {
		return nil, fmt.Errorf("list models: %w", err)
	}
	SetBearer(req.Header, key)
	resp, err := Do(req)
	if err != nil {
		return nil, fmt.Errorf("list models: %w", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, ReadError(resp, key)
	}
	var list struct{ Data []Listing }
	if err := json.NewDecoder(io.LimitReader(resp.Body, 16<<20)).Decode(&list); err != nil {
		return nil, fmt.Errorf("%s is not a list of models; check base_url: %w", req.URL, err)
	}
	return list.Data, nil
}
