package relay

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"git-dst/isolate/scripted"
	"git-dst/isolate/secret"
	"git-dst/isolate/wire"
)

var (
	token       = "ghp_" + "k3VbQ9zT7mXw2LpR5cYh8NdJ4sGf6AeU1oKi"
	placeholder = secret.Key("test").Placeholder(token)
)

func masked(t testing.TB, path, body string) string {
	t.Helper()
	route, _ := wire.RouteAt(path)
	c, err := route.Vet([]byte(strings.ReplaceAll(body, "TOKEN", token)))
	if err != nil {
		t.Fatal(err)
	}
	mask(c, &secret.Masker{Key: "test"})
	sent := string(c.Body(wire.Pins{}))
	if !json.Valid([]byte(sent)) {
		t.Fatalf("not JSON: %s", sent)
	}
	return strings.NewReplacer(token, "TOKEN", placeholder, "MASKED").Replace(sent)
}

func TestCredentialsAreMaskedWhereverTextCanBe(t *testing.T) {
	for _, test := range [][2]string{
		{chatPath, `{"messages":[{"role":"system","content":"a\nTOKEN"}]}`},
		{chatPath, `{"messages":[{"role":"tool","tool_call_id":"1","content":[{"type":"text","text":"x = 'TOKEN'"}]}]}`},
		{chatPath, `{"messages":[{"role":"user","content":"\u0067` + token[1:] + `"}]}`},
		{chatPath, `{"messages":[],"tools":[{"type":"function","function":{"description":"TOKEN"}}]}`},
		{"/v1/responses", `{"input":"TOKEN"}`},
		{"/v1/responses", `{"instructions":"TOKEN","input":[]}`},
		{"/v1/responses", `{"input":[{"type":"function_call_output","call_id":"1","output":"TOKEN"}]}`},
		{"/v1/messages", `{"system":[{"type":"text","text":"TOKEN"}],"messages":[]}`},
		{"/v1/messages/count_tokens", `{"messages":[{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"TOKEN"}]}]}]}`},
	} {
		if sent := masked(t, test[0], test[1]); strings.Contains(sent, token[1:]) || strings.Contains(sent, "TOKEN") || !strings.Contains(sent, "MASKED\\n") && !strings.Contains(sent, "MASKED'") {
			t.Errorf("%s was sent as %s", test[1], sent)
		}
	}
}

func TestSignedAndOpaqueFieldsAreNeverAltered(t *testing.T) {
	const later = `,{"role":"user","content":"AKIA` + `Q7WZ3KXN5RT2BVJH"}]}`
	for _, test := range [][3]string{
		{chatPath, "messages", `{"role":"assistant", "reasoning_content":"TOKEN <\u00e9>","tool_calls":[{"extra_content":{"google":{"thought_signature":"TOKEN"}}}]}`},
		{"/v1/responses", "input", `{"type":"reasoning","encrypted_content":"TOKEN","summary":[{"text":"TOKEN"}]}`},
		{"/v1/messages", "messages", `{"role":"assistant","content":[{"type":"thinking","thinking":"TOKEN","signature":"TOKEN"},{"type":"redacted_thinking","data":"TOKEN"}]}`},
		{"/v1/messages", "messages", `{"role":"user","content":[{"type":"image","source":{"type":"base64","data":"TOKEN"}},{"type":"tool_result","tool_use_id":"TOKEN"}]}`},
	} {
		sent := masked(t, test[0], fmt.Sprintf(`{%q:[%s%s`, test[1], test[2], later))
		if !strings.Contains(sent, test[2]) || strings.Contains(sent, "AKIA") {
			t.Errorf("%s was sent as %s", test[2], sent)
		}
	}
}

func TestAModelReadsBackWhatItMadeUp(t *testing.T) {
	sent := masked(t, chatPath, `{"messages":[{"role":"user","content":"before TOKEN"},{"role":"assistant","content":"TOKEN"},{"role":"user","content":"after TOKEN"}]}`)
	if !strings.Contains(sent, "before MASKED") || !strings.Contains(sent, "after TOKEN") {
		t.Errorf("sent %s", sent)
	}
}

func TestARelayMasksWithoutBeingAsked(t *testing.T) {
	eachWire(t, func(t *testing.T, path, body string) {
		server := serve(t, scripted.FromBrief)
		post(t.Context(), New(config(server.URL)), path, strings.Replace(body, "Hello", token, 1))
		if sent := string(server.Requests()[0].Body); strings.Contains(sent, token) || !strings.Contains(sent, secret.PlaceholderPrefix) {
			t.Errorf("sent %s", sent)
		}
	})
}

// BenchmarkMask is what masking adds to a late request of a long attempt.
func BenchmarkMask(b *testing.B) {
	source, err := os.ReadFile("relay.go")
	if err != nil {
		b.Fatal(err)
	}
	quoted, _ := json.Marshal(string(source))
	turn := fmt.Sprintf(`{"role":"assistant","content":"Reading."},{"role":"tool","content":%s},`, quoted)
	body := []byte(`{"messages":[` + strings.Repeat(turn, 80) + `{"role":"user","content":"Go on."}]}`)
	c, err := wire.Route{Wire: wire.Chat, Path: wire.Chat.Path}.Vet(body)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		mask(c, &secret.Masker{})
	}
}
