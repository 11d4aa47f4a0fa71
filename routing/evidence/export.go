package evidence

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"

	"git-dst/routing"
)

// exported is the observation that stands for one case. It holds no brief, path or code.
type exported struct {
	ID           string           `json:"id"`
	CaseID       string           `json:"case_id"`
	SourceFamily string           `json:"source_family"`
	Features     routing.Card     `json:"features"`
	Action       routing.Executor `json:"action"`
	Outcome      routing.Outcome  `json:"outcome"`
	ObservedAt   int64            `json:"observed_at"`
	CostUSD      *float64         `json:"cost_usd,omitempty"`
}

// CheckSourceFamily fails if name cannot be given to [Export].
func CheckSourceFamily(name string) error { return identifier("--source-family", name) }

// Export streams the cases that have a verdict in the deepseek-team-evidence
// format, a line for each, and returns how many there were.
func Export(w io.Writer, sourceFamily string, cases iter.Seq2[routing.Case, error]) (rows int, err error) {
	out, separator := bufio.NewWriter(w), ""
	fmt.Fprintf(out, `{"schema_version":1,"format":"deepseek-team-evidence","source_family":%q,"observations":[`, sourceFamily)
	for c, err := range cases {
		if err != nil {
			return rows, err
		}
		if len(c.Verdicts) == 0 {
			continue
		}
		line, err := json.Marshal(export(c, sourceFamily))
		if err != nil {
			return rows, err
		}
		fmt.Fprintf(out, "%s\n%s", separator, line)
		rows, separator = rows+1, ","
	}
	fmt.Fprint(out, "\n]}\n")
	return rows, out.Flush()
}

func export(c routing.Case, sourceFamily string) exported {
	v := c.Verdicts[len(c.Verdicts)-1]
	if label, ok := c.Label(); ok {
		v = c.Verdicts[slices.IndexFunc(c.Verdicts, func(v routing.Verdict) bool { return v.At.Equal(label.At) })]
	} else if v.Outcome != routing.Cancelled && v.Outcome != routing.Infrastructure {
		v.Outcome = routing.Unknown // the format cannot say whose fault it was
	}
	row := exported{c.ID + ":" + string(c.Executor), c.ID, sourceFamily, c.Card, c.Executor, v.Outcome, v.At.Unix(), nil}
	if c.Cost != nil {
		row.CostUSD = new(c.Cost.Dollars())
	}
	return row
}
