package wire

import (
	"encoding/json"
	"strings"
	"testing"
)

type vetCase struct {
	wire *Wire
	body string
}

func vet(w *Wire, body []byte) (*Call, error) { return Route{w, w.Path}.Vet(body) }

func parts(part string) string {
	return `{"messages":[{"role":"user","content":[` + part + `]}]}`
}

var forbidden = []vetCase{
	{Chat, `[]`},
	{Chat, `{} {"model":"dear"}`},
	{Chat, "{\"stop\":\"\xff\"}"},
	{Chat, `{"n":1,"n":8}`},
	{Chat, `{"n":1,"\u006e":8}`},
	{Chat, `{"N":8}`},
	{Chat, `{"n":"8"}`},
	{Chat, `{"max_toKens":9}`},
	{Chat, `{"max_to\u212aens":9}`}, // the Kelvin sign, which Go folds to k
	{Chat, `{"max_tokens":-1}`},
	{Chat, `{"max_tokens":1e30}`},
	{Chat, `{"web_search_options":{}}`},
	{Chat, `{"tools":[{"type":"web_search"}]}`},
	{Chat, `{"tools":[{"type":"web_search","type":"function"}]}`},
	{Chat, `{"tools":[{"type":"function","Type":"web_search"}]}`},
	{Chat, `{"tools":{"type":"web_search"}}`},
	{Chat, `{"tools":"web_search"}`},
	{Chat, `{"tool_choice":{"type":"web_search"}}`},
	{Chat, `{"messages":[{"role":"user","images":["http://example.invalid"]}]}`},
	{Chat, `{"messages":[{"role":"user","content":{"type":"image_url"}}]}`},
	{Chat, parts(`{"type":"image_url","image_url":{"url":"http://example.invalid"}}`)},
	{Chat, parts(`{"type":"text","image_url":{"url":"http://example.invalid"}}`)},
	{Chat, parts(`{"role":"user","content":[{"role":"user","content":[{"type":"text"}]}]}`)},
	{Responses, `{"previous_response_id":"resp_1"}`},
	{Responses, `{"background":true}`},
	{Responses, `{"input":[{"id":"msg_1"}]}`},
	{Responses, `{"input":[{"type":"item_reference","id":"msg_1"}]}`},
	{Responses, `{"input":[{"type":"function_call_output","output":[{"type":"input_file","file_url":"http://example.invalid"}]}]}`},
	{Responses, `{"input":[{"type":"additional_tools","role":"developer","tools":[{"type":"web_search"}]}]}`},
	{Responses, `{"tools":[{"type":"namespace","tools":[{"type":"mcp"}]}]}`},
	{Anthropic, `{"mcp_servers":[{}]}`},
	{Anthropic, `{"tools":[{"type":"web_search_20250305","name":"web_search"}]}`},
	{Anthropic, `{"system":[{"type":"document"}]}`},
	{Anthropic, parts(`{"type":"tool_result","content":[{"type":"image","source":{"type":"url","url":"http://example.invalid"}}]}`)},
}

var allowed = []vetCase{
	{Chat, `{"n":1,"max_tokens":null,"messages":[{"role":"assistant","content":null}],"tool_choice":"auto"}`},
	{Chat, `{"tools":[{"type":"function","function":{"parameters":{"properties":{"URL":{"type":"string"}}}}}]}`},
	{Responses, `{"input":"Hello","background":false,"tools":[{"type":"namespace","tools":[{"type":"custom"}]}]}`},
	{Responses, `{"input":[{"type":"additional_tools","role":"developer","tools":[{"type":"custom"}]}]}`},
	{Responses, `{"input":[{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"Hm"}]}]}`},
	{Anthropic, parts(`{"type":"tool_use","input":{"url":"x","Type":1}},{"type":"thinking","thinking":"Hm"}`)},
	{Anthropic, parts(`{"type":"tool_result","content":[{"type":"image","source":{"type":"base64","data":"AA=="}}]}`)},
}

func TestVet(t *testing.T) {
	for _, c := range forbidden {
		if _, err := vet(c.wire, []byte(c.body)); err == nil {
			t.Errorf("%s allowed %s", c.wire, c.body)
		}
	}
	for _, c := range allowed {
		if _, err := vet(c.wire, []byte(c.body)); err != nil {
			t.Errorf("%s refused %s: %v", c.wire, c.body, err)
		}
	}
}

// FuzzVet reads what would be sent as a lenient provider might: Go's decoder
// ignores letter case and lets the last duplicate win.
func FuzzVet(f *testing.F) {
	for _, c := range append(forbidden, allowed...) {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, w := range All {
			c, err := vet(w, []byte(body))
			if err != nil {
				continue
			}
			sent := c.Body(Pins{Model: "cheap", MaxOutput: 7})
			var seen struct {
				Model  string
				N      int
				Tools  []struct{ Type string }
				Tokens int `json:"max_tokens"`
				Output int `json:"max_output_tokens"`
				Other  int `json:"max_completion_tokens"`

				Messages, Input json.RawMessage
			}
			if err := json.Unmarshal(sent, &seen); err != nil || seen.Model != "cheap" || seen.N != 0 || seen.Tokens+seen.Output+seen.Other != 7 {
				t.Fatalf("sent %s: %v", sent, err)
			}
			if again, err := vet(w, sent); err != nil || string(again.Body(Pins{Model: "cheap", MaxOutput: 7})) != string(sent) {
				t.Fatalf("%s does not pass again unchanged: %v", sent, err)
			}
			wantNoFetch(t, seen.Messages)
			wantNoFetch(t, seen.Input)
			for _, tool := range seen.Tools {
				if !strings.Contains("  function custom namespace ", " "+tool.Type+" ") {
					t.Fatalf("sent a tool of type %q", tool.Type)
				}
			}
		}
	})
}

// wantNoFetch fails if a message or part in list names something for the provider to fetch.
func wantNoFetch(t *testing.T, list json.RawMessage) {
	var items []struct {
		Type            string
		Content, Output json.RawMessage
		Source          struct{ Type string }
		ImageURL        any `json:"image_url"`
		FileURL         any `json:"file_url"`
	}
	_ = json.Unmarshal(list, &items) // text has no parts
	for _, it := range items {
		off := func(v any) bool { return v == nil || v == false }
		if !off(it.ImageURL) || !off(it.FileURL) || it.Source.Type == "url" || it.Type == "item_reference" || it.Type == "document" {
			t.Fatalf("sent %s", list)
		}
		wantNoFetch(t, it.Content)
		wantNoFetch(t, it.Output)
	}
}
