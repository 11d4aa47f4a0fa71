package scripted

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
)

// reasoning is what the model thinks before each reply.
const reasoning = "I follow the script."

// reply is a step made concrete for one request.
type reply struct {
	Step
	id     int
	wire   *wire.Wire
	model  string // quoted
	stream bool
	sealed bool // its reasoning comes encrypted
	thinks bool // its reasoning comes as text on every wire, not only on Chat Completions
}

// event is one event of a stream. Chat Completions has no names.
type event struct{ name, data string }

// named returns an event whose data is its type and then fields.
func named(name, fields string, args ...any) event {
	return event{name, fmt.Sprintf(`{"type":%q%s}`, name, fmt.Sprintf(fields, args...))}
}

func newReply(id int, r Request, step Step) reply {
	if step.Shell != "" {
		args := `{"command":%s}`
		switch {
		case r.Wire == wire.Chat, slices.Contains(r.Tools, "shell"):
			step.Tool = "shell"
		case r.Wire == wire.Responses:
			step.Tool, args = "exec_command", `{"cmd":%s,"yield_time_ms":30000}`
		default:
			step.Tool = "Bash"
		}
		step.Args = fmt.Appendf(nil, args, quote(step.Shell))
	}
	if len(step.Args) == 0 {
		step.Args = json.RawMessage("{}")
	}
	step.Usage = cmp.Or(step.Usage, provider.Usage{
		Input:  tokens(len(r.Body)),
		Output: tokens(len(reasoning) + len(step.Say) + len(step.Args)),
	})
	return reply{
		Step: step, id: id, wire: r.Wire, model: quote(r.Model), stream: r.stream, thinks: isDeepSeek(r.Model),
		sealed: isOpenAI(r.Model) && bytes.Contains(r.Body, []byte(`"reasoning.encrypted_content"`)),
	}
}

func (r reply) write(w http.ResponseWriter) {
	whole, events := encoders[r.wire](r)
	pieces := []string{"\n", whole[:len(whole)/2], whole[len(whole)/2:]}
	if r.stream {
		w.Header().Set("Content-Type", "text/event-stream")
		pieces = []string{": keep-alive\n\n"}
		for _, e := range events {
			text := "data: " + e.data + "\n\n"
			if e.name != "" {
				text = "event: " + e.name + "\n" + text
			}
			pieces = append(pieces, text)
		}
	}
	switch r.Fault {
	case Empty:
		pieces = pieces[:1]
	case Cut:
		pieces = pieces[:(len(pieces)+1)/2]
	}
	for _, piece := range pieces {
		fmt.Fprint(w, piece)
	}
	if r.Fault == Cut {
		_ = http.NewResponseController(w).Flush() // the connection is dropped either way
		panic(http.ErrAbortHandler)
	}
}

// usage returns a usage field with a leading comma, unless there is to be none.
func (r reply) usage(fields string, args ...any) string {
	if r.Fault == NoUsage {
		return ""
	}
	return `,"usage":{` + fmt.Sprintf(fields, args...) + "}"
}

func tokens(bytes int) int64 { return int64(bytes/4 + 1) }

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
