package wire

import (
	"bufio"
	"bytes"
	"io"
	"iter"
)

// MaxEvent bounds one line of a stream, and a reply that is not streamed.
const MaxEvent = 16 << 20

// EndOfStream is the data of the last event of a Chat Completions stream.
const EndOfStream = "[DONE]"

// Lines splits a stream of server-sent events into lines.
func Lines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxEvent)
	return lines
}

// EventData returns what a line of a stream carries: nothing for keep-alive
// comments, blank lines and event names.
func EventData(line []byte) []byte {
	data, ok := bytes.CutPrefix(line, []byte("data:"))
	if !ok {
		return nil
	}
	return bytes.TrimSpace(data)
}

// events yields the data of each event. A read error only ends the stream: it
// matters if the reply then lacks its own ending.
func events(r io.Reader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for lines := Lines(r); lines.Scan(); {
			if data := EventData(lines.Bytes()); len(data) > 0 && string(data) != EndOfStream && !yield(data) {
				return
			}
		}
	}
}
