package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"git-dst/cmd/terminal"
	"git-dst/flows/review"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

// mostText is how much of the workers' text one answer holds. Codex cuts at some 10,000 tokens.
const mostText = 24_000

// results shares the room among some results: short ones whole, the rest equally.
func (c *call) results(ctx context.Context, t *task.Task, deliverables []*task.Deliverable) error {
	const mostResults = 24
	if more := len(deliverables) - mostResults; more > 0 {
		deliverables = deliverables[:mostResults]
		defer c.say("%d more results come with wait, once these have verdicts.", more)
	}
	texts := make([]string, len(deliverables))
	for i, d := range deliverables {
		var err error
		if texts[i], err = c.result(ctx, task.Selection{Task: t, Names: []string{d.Name}}); err != nil {
			return err
		}
	}
	room, share := mostText, mostText
	for i, text := range slices.SortedFunc(slices.Values(texts), func(a, b string) int { return cmp.Compare(len(a), len(b)) }) {
		if share = room / (len(texts) - i); len(text) > share {
			break
		}
		room -= len(text)
	}
	for i, d := range deliverables {
		if texts[i] != "" {
			c.quote(t, d.Name, texts[i], 0, share)
		}
	}
	return nil
}

// result is all that a worker produced: its report, the end of a failed check's output, and its diff.
func (c *call) result(ctx context.Context, sel task.Selection) (string, error) {
	const mostOutput = 3000
	diff, err := review.Diff(ctx, c.Repo, sel, nil, nil)
	if err != nil {
		return "", err
	}
	details, err := status.Details(c.Repo, sel)
	if err != nil {
		return "", err
	}
	d := details[0]
	parts := []string{strings.TrimSpace(d.Report)}
	if d.Checks == task.ChecksFailed {
		parts = append(parts, "Check output:\n"+d.CheckOutput[max(len(d.CheckOutput)-mostOutput, 0):])
	}
	return terminal.Text(strings.TrimSpace(strings.Join(append(parts, string(diff)), "\n\n"))), nil
}

// quote gives a part of a worker's text, inside a fence that the text cannot close.
func (c *call) quote(t *task.Task, name, text string, from, size int) {
	boundary := func(i int) int {
		for i = min(max(i, 0), len(text)); i < len(text) && !utf8.RuneStart(text[i]); {
			i++
		}
		return i
	}
	from = boundary(from)
	to := boundary(from + size)
	fence := "```"
	for run := range strings.FieldsFuncSeq(text[from:to], func(r rune) bool { return r != '`' }) {
		fence = max(fence, run+"`")
	}
	c.say("\n%s, as its worker wrote it:\n%s\n%s\n%[2]s", name, fence, text[from:to])
	if to < len(text) {
		c.say(`Cut at %d of %d. The rest: show {"task":%q,"id":%q,"offset":%[1]d}`, to, len(text), t.ID, name)
	}
}
