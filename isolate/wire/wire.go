// Package wire describes the protocols in which a model is asked for a reply:
// Chat Completions, Responses and Anthropic messages.
//
// Each is one [Wire], in a file of its own. The relay uses it to vet, address and
// meter a worker's requests, and the built-in worker to encode them and decode
// the replies. To add a wire, write such a file and list it in [All]. The contract
// test then asks for a sample exchange, and for the scripted provider to speak it.
package wire

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"git-dst/isolate/provider"
)

// All lists the wires.
var All = []*Wire{
	Chat,
	Responses,
	Anthropic,
}

// Wire is one protocol.
type Wire struct {
	Name provider.WireName

	// Path is where a reply is asked for, after the base URL.
	Path string
	// CountPath, if there is one, is where the tokens of a request are counted free of charge.
	CountPath string
	// BasePath is what this wire's clients expect a base URL to end with.
	BasePath string
	// baseURL returns where a provider serves this wire.
	baseURL func(provider.Provider) (string, error)

	// authorize adds the key, which may be empty, and those of the worker's headers that may pass.
	authorize func(h http.Header, key string, fromWorker http.Header)

	// allowed is what a worker's request may hold.
	allowed rules
	// pin writes the output limit and the effort into a request's fields.
	pin func(fields object, p Pins)
	// meter reads one event of a reply, or its whole body.
	meter func(m *Meter, data []byte)

	// encode and decode are nil if the built-in worker does not speak this wire.
	encode func(Request, provider.Model) ([]byte, error)
	decode func(stream io.Reader) (Reply, error)
}

func (w *Wire) String() string { return string(w.Name) }

// URL returns the address at p of path, which is w's Path or CountPath.
func (w *Wire) URL(p provider.Provider, path string) (string, error) {
	base, err := w.baseURL(p)
	if err != nil {
		return "", err
	}
	return provider.Endpoint(base, path), nil
}

// Header returns all that a provider is sent besides the body.
func (w *Wire) Header(key string, fromWorker http.Header) http.Header {
	h := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"git-dst"}}
	w.authorize(h, key, fromWorker)
	return h
}

// Builtin returns the wire of that name for the built-in worker to speak. No name means Chat.
func Builtin(name provider.WireName) (*Wire, error) {
	if name == "" {
		return Chat, nil
	}
	var choices []string
	for _, w := range All {
		if w.encode == nil {
			continue
		}
		if w.Name == name {
			return w, nil
		}
		choices = append(choices, strconv.Quote(w.String()))
	}
	return nil, fmt.Errorf("wire must be %s", strings.Join(choices, " or "))
}

// ValidateProvider reports the first setting of p that cannot work, its wire included.
func ValidateProvider(p provider.Provider) error {
	if err := p.Validate(); err != nil {
		return err
	}
	if _, err := Builtin(p.Wire); err != nil {
		return fmt.Errorf("providers.%s.%w", p.Name, err)
	}
	return nil
}

// mainURL and bearer are the address and the authorization that OpenAI's wires share.
func mainURL(p provider.Provider) (string, error) { return p.BaseURL, nil }

func bearer(h http.Header, key string, _ http.Header) { provider.SetBearer(h, key) }
