package tool

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

// Buffer is a writer that keeps the start and the end of what it is given: that
// is where a long output has its first error and its summary.
type Buffer struct {
	limit    int
	spellOut bool // bytes that are not UTF-8 are shown, not replaced

	mu         sync.Mutex // a background process may write on
	head, tail []byte
	total      int64
}

// NewBuffer returns a Buffer that keeps limit bytes.
func NewBuffer(limit int) *Buffer { return &Buffer{limit: limit} }

// Clip cuts the middle out of text that is longer than limit, and says so.
func Clip(text string, limit int) string {
	c := NewBuffer(limit)
	fmt.Fprint(c, text)
	return c.String()
}

func (c *Buffer) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += int64(len(p))
	n := min(len(p), c.limit/2-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, last(p[n:], c.limit)...)
	if len(c.tail) > 2*c.limit {
		c.tail = append(c.tail[:0], last(c.tail, c.limit)...)
	}
	return len(p), nil
}

func (c *Buffer) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	head, tail, gap := c.head, last(c.tail, c.limit-c.limit/2), ""
	if c.total > int64(c.limit) {
		// Cut at line ends, where that loses little.
		if i := bytes.LastIndexByte(head, '\n'); i > len(head)/2 {
			head = head[:i]
		}
		if i := bytes.IndexByte(tail, '\n'); i < len(tail)/2 {
			tail = tail[i+1:]
		}
		gap = fmt.Sprintf("\n[… %d bytes cut from the middle …]\n", c.total-int64(len(head)+len(tail)))
	}
	text := string(head) + gap + string(tail)
	if c.spellOut && !utf8.ValidString(text) {
		return Clip(showBytes(text), c.limit)
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func last(p []byte, n int) []byte { return p[max(len(p)-n, 0):] }
