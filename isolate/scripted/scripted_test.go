package scripted

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestFromBriefOverTheWire(t *testing.T) {
	server, err := Start(FromBrief)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	user := func(text string) string { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }
	const called = `,{"role":"assistant","reasoning_content":"` + reasoning + `","tool_calls":[{}]}`
	const step = called + `,{"role":"tool","content":"printed"}`
	for messages, want := range map[string]string{
		user("Do this:\r\n$ one\r\n$ two"):                       `\"one\"`,
		user("$ one\n$ two") + step:                              `\"two\"`,
		user("$ one") + step:                                     `"content":"printed"`,
		user("$ one\n@say a\n@say b") + step:                     `"content":"a\nb"`,
		user("$ one\n$ two") + step + "," + user("No directive"): `\"two\"`,
		user("$ one\n$ two") + step + "," + user("$ again"):      `\"again\"`,
		user("$ one\n<feedback>\n$ again"):                       `\"again\"`,
		user(`@tool read {"path`):                                `"name":"read","arguments":"{\"path"`,
		user("@usage 70 8"):                                      `"prompt_cache_miss_tokens":70,"completion_tokens":8`,
		user("$ one\n@status 402") + step:                        "402 ",
		user("@sleep soon"):                                      "400 ",
		user("$ one") + called:                                   "one tool message",
		user("$ one") + `,{"role":"assistant","content":"Hm"}`:   "reasoning_content must be passed back",
	} {
		resp, err := http.Post(server.URL+"/chat/completions", "", strings.NewReader(`{"tools":[{}],"messages":[`+messages+`]}`))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if got := resp.Status + string(body); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s\nwant %s", messages, got, want)
		}
	}
}
