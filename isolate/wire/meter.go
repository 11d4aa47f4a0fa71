package wire

import (
	"strings"
	"unicode"

	"git-dst/isolate/provider"
)

// Meter reads what one reply is billed for. What it cannot decode it ignores,
// so that the reply has no usage to believe.
type Meter struct {
	wire    *Wire
	model   string
	tally   tally
	final   bool // the tally covers the whole reply
	ended   bool // the last event has been seen
	stopped bool // generation has finished, though events may follow
}

// NewMeter returns a meter for one reply on w.
func (w *Wire) NewMeter() *Meter { return &Meter{wire: w} }

// Add reads the data of one event, or the whole body of a reply that is not streamed.
func (m *Meter) Add(data []byte) { m.wire.meter(m, data) }

// Ended reports whether the latest event was the reply's last.
func (m *Meter) Ended() bool { return m.ended }

// Usage returns the usage seen so far, and whether that is believable and covers the whole reply.
func (m *Meter) Usage() (u provider.Usage, reported bool) {
	u, believable := m.tally.usage()
	return u, believable && m.final
}

// Unbounded returns how much of the output a lower limit might not have held: all
// of it if the server passed this limit, and otherwise what it counted apart.
func (m *Meter) Unbounded(limit int64) int64 {
	if u, _ := m.tally.usage(); u.Output-m.tally.hidden() > limit {
		return u.Output
	}
	return m.tally.hidden()
}

// Model returns the model that the reply named, or nothing if that name is not fit to record.
func (m *Meter) Model() string {
	if len(m.model) > 200 || strings.ContainsFunc(m.model, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return ""
	}
	return m.model
}
