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

// TranscriptLine is one line of a transcript in JSON.
type TranscriptLine interface {
	// Usage returns the tokens of the model's reply that the line records, if it records one.
	Usage() (replyID string, used provider.Usage, ok bool)
}

// CountTokens is [Coordinator.CountTokens] for a transcript whose lines decode to an L.
// A reply that several lines record counts once.
func CountTokens[L TranscriptLine](transcript string, from int64) (total provider.Usage, end int64, err error) {
	f, err := os.Open(transcript)
	if err != nil {
		return total, from, err
	}
	defer f.Close()
	if end, err = f.Seek(from, io.SeekStart); err != nil {
		return total, from, err
	}
	replies := map[string]provider.Usage{}
	for lines := bufio.NewReader(f); ; {
		text, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // a last line without its break is still being written
			break
		} else if err != nil {
			return total, from, err
		}
		end += int64(len(text))
		var line L
		if !bytes.Contains(text, []byte(`"usage"`)) || json.Unmarshal(text, &line) != nil {
			continue
		}
		if id, used, ok := line.Usage(); ok {
			replies[id] = used
		}
	}
	for _, used := range replies {
		total = total.Add(used)
	}
	if total.Total() == 0 {
		return total, from, errors.New(transcript + " has no token counts")
	}
	return total, end, nil
}
