package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"

	"git-dst/isolate/provider"
)

// record is a line of either runtime's transcript, less everything but its counts.
type record struct {
	Type    string
	Message struct { // Claude Code
		ID    string
		Usage struct {
			Input   int64 `json:"input_tokens"`
			Written int64 `json:"cache_creation_input_tokens"`
			Cached  int64 `json:"cache_read_input_tokens"`
			Output  int64 `json:"output_tokens"`
		}
	}
	Payload struct { // Codex
		ID    string `json:"response_id"`
		Usage struct {
			Input  int64 `json:"input_tokens"` // includes the cached
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
}

// Tokens adds up the replies in a transcript from a byte offset on, and returns
// the offset of its end. A transcript with no counts is an error, not zero.
func Tokens(transcript string, from int64) (total provider.Usage, end int64, err error) {
	f, err := os.Open(transcript)
	if err != nil {
		return total, from, err
	}
	defer f.Close()
	if end, err = f.Seek(from, io.SeekStart); err != nil {
		return total, from, err
	}
	replies := map[string]provider.Usage{} // Claude Code repeats a reply for each of its parts
	for lines := bufio.NewReader(f); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // a last line without its break is still being written
			break
		} else if err != nil {
			return total, from, err
		}
		end += int64(len(line))
		var r record
		if !bytes.Contains(line, []byte(`"usage"`)) || json.Unmarshal(line, &r) != nil {
			continue
		}
		switch m, p := r.Message.Usage, r.Payload.Usage; r.Type {
		case "assistant":
			replies[r.Message.ID] = provider.Usage{Cached: m.Cached, Input: m.Input + m.Written, Output: m.Output}
		case "token_usage_record":
			replies[r.Payload.ID] = provider.Usage{Cached: p.Cached, Input: p.Input - p.Cached, Output: p.Output}
		}
	}
	for _, usage := range replies {
		total = total.Add(usage)
	}
	if total.Total() == 0 {
		return total, from, errors.New(transcript + " has no token counts")
	}
	return total, end, nil
}
