package splice

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const bom = "\uFEFF"

// newline returns the last line ending in content, which adding such lines does not change.
func newline(content []byte) string {
	if bytes.HasSuffix(content[:bytes.LastIndexByte(content, '\n')+1], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Append adds lines at the end of content, in a way that [Cut] undoes exactly.
func Append(content []byte, lines string) []byte {
	if content != nil {
		lines = "\n" + lines
	}
	return slices.Concat(content, []byte(strings.ReplaceAll(lines, "\n", newline(content))))
}

// Cut removes the whole lines content[from:to], and the break that [Append] put before them.
func Cut(content []byte, from, to int) []byte {
	before, after, nl := string(content[:from]), string(content[to:]), newline(content[:to])
	switch {
	case before == "" && after == "":
		return nil
	case after == "" || before == nl || strings.HasSuffix(before, "\n"+nl):
		before = strings.TrimSuffix(before, nl)
	}
	return []byte(before + after)
}

// Block is the part of a Markdown file between two marker lines.
type Block struct{ Begin, End string }

// Set returns content with body as the block's text.
func (b Block) Set(content []byte, body string) ([]byte, error) {
	lines := b.Begin + "\n" + body + b.End + "\n"
	from, to, err := b.find(content)
	if err != nil || to == 0 {
		return Append(content, lines), err
	}
	return slices.Concat(content[:from], []byte(strings.ReplaceAll(lines, "\n", newline(content[:to]))), content[to:]), nil
}

// Remove returns content without the block.
func (b Block) Remove(content []byte) ([]byte, error) {
	from, to, err := b.find(content)
	if err != nil || to == 0 {
		return content, err
	}
	return Cut(content, from, to), nil
}

func (b Block) find(content []byte) (from, to int, err error) {
	var markers []string
	offset := len(content) - len(bytes.TrimPrefix(content, []byte(bom)))
	for line := range strings.Lines(string(content[offset:])) {
		switch strings.TrimSpace(line) {
		case b.Begin:
			markers, from = append(markers, b.Begin), offset
		case b.End:
			markers, to = append(markers, b.End), offset+len(line)
		}
		offset += len(line)
	}
	if markers != nil && !slices.Equal(markers, []string{b.Begin, b.End}) {
		return 0, 0, fmt.Errorf("it needs one %s line and then one %s line, or neither", b.Begin, b.End)
	}
	return from, to, nil
}
