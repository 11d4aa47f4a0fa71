package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
)

func blameCommand() command {
	return command{
		name: "blame", usage: "[-L START,END] [REVISION] FILE | --summary [RANGE]", summary: "Show which model wrote each line",
		agents: mayRunWithAnyFlag(),
		help: `
Lines are followed through renames, moves and rewritten history. A line without a
receipt, or whose match is doubtful, is unknown: that does not say a person wrote it.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			summary := fs.Bool("summary", false, "count by model the recorded lines that a range added")
			from, to := 1, math.MaxInt
			fs.Func("L", "show only the lines `START,END`", func(text string) error {
				if _, err := fmt.Sscanf(text+"\n", "%d,%d\n", &from, &to); err != nil || from < 1 || to < from || strings.Contains(text, "+") {
					return errors.New("give two line numbers, such as 10,20")
				}
				return nil
			})
			return func(ctx context.Context, args []string) error {
				if *summary {
					if err := atMost(1, args, fs); err != nil {
						return err
					}
					return a.summarize(ctx, first(args))
				}
				if len(args) == 0 {
					return fault.BadInput.Errorf("no file was named").Next(next.Blame.On().Given("FILE"), next.Blame.On().With(next.Summary))
				} else if err := atMost(2, args, fs); err != nil {
					return err
				}
				return a.blame(ctx, first(args[:len(args)-1]), args[len(args)-1], from, to)
			}
		},
	}
}

func (a *app) blame(ctx context.Context, revision, file string, from, to int) error {
	blamed, err := provenance.Blame(ctx, a.dir, revision, file)
	if err != nil {
		return err
	}
	last := min(to, len(blamed.Lines))
	blamed.Lines = blamed.Lines[min(from-1, last):last]
	defer a.warnMissing(blamed.Missing)
	defer a.page(ctx)()
	return a.report(ctx, blamed, func() {
		authors, width := make([]string, len(blamed.Lines)), 0
		for i, line := range blamed.Lines {
			if authors[i] = "unknown"; line.Credit != nil {
				authors[i] = terminal.Line(cmp.Or(line.Model, string(line.Author)) + " " + line.Task)
			}
			width = max(width, utf8.RuneCountInString(authors[i]))
		}
		digits := len(strconv.Itoa(last))
		for i, line := range blamed.Lines {
			style := terminal.Cyan
			if line.Credit == nil {
				style = terminal.Dim
			}
			a.out.Paint(style, "%.8s %-*s", cmp.Or(string(line.Commit), "00000000"), width, authors[i])
			a.out.Printf(" %*d) %s\n", digits, line.Number, strings.TrimSuffix(line.Text, "\r"))
		}
	})
}

func (a *app) summarize(ctx context.Context, revisions string) error {
	s, err := provenance.Summarize(ctx, a.dir, revisions)
	if err != nil {
		return err
	}
	defer a.warnMissing(s.Missing)
	return a.report(ctx, s, func() {
		for _, t := range s.Totals {
			a.out.Printf("%12s  %s  in %s\n", fault.Count(t.Lines, "line"), terminal.Line(cmp.Or(t.Model, string(t.Author))), fault.Count(t.Deliverables, "deliverable"))
		}
		a.out.Printf("Receipts account for lines in %d of %s. All other lines are unknown.\n", s.Recorded, fault.Count(s.Commits, "commit"))
	})
}

func (a *app) warnMissing(n int) {
	if n > 0 {
		a.notify(fmt.Sprintf("This clone lacks %s that these commits name", fault.Count(n, "receipt")), next.Fetch.On())
	}
}
