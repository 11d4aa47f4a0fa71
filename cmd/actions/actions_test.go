package actions

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/provenance/receipt"
	"git-dst/flows/provenance/release"
	"git-dst/flows/provenance/verify"
)

func summaryOf(t *testing.T, s Step) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "summary")
	t.Setenv("GITHUB_STEP_SUMMARY", file)
	if err := s.WriteSummary(); err != nil {
		t.Fatal(err)
	}
	summary, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(summary)
}

func TestFindingsStayText(t *testing.T) {
	step := Released(&release.Report{
		Checks: []release.Check{{Subject: "v1", OK: true, Message: "is the commit"}},
		Commits: &verify.Report{Policy: &verify.Policy{}, Commits: []verify.Commit{
			{ID: "aaaa", Subject: "Old", Findings: []verify.Finding{{Rule: "r", Message: "known"}}, Waiver: &receipt.Waiver{By: "Ann", Reason: "agreed"}},
			{ID: "bbbb", Subject: "a::b,`c`|d", Findings: []verify.Finding{{Rule: "r", Path: "x,y", Message: "100%\n::stop"}}},
		}},
	})
	want := "::warning title=aaaa Old::r: known; waived by Ann: agreed\n" +
		"::error title=bbbb a%3A%3Ab%2C`c`|d,file=x%2Cy::r: 100%25\\n::stop\n"
	if got := string(step.Annotations()); got != want {
		t.Errorf("the annotations are\n%swant\n%s", got, want)
	}
	want = "| failed | `bbbb a::b,'c'¦d` | `r: 100%\\n::stop` |\n" +
		"| waived | `aaaa Old` | `r: known; waived by Ann: agreed` |\n" +
		"| passed | `v1` | `is the commit` |\n"
	if got := summaryOf(t, step); !strings.Contains(got, want) {
		t.Errorf("the summary is\n%swant, with the worst first,\n%s", got, want)
	}
}

func TestALongSummaryKeepsItsFailures(t *testing.T) {
	rows := slices.Repeat([]row{{level: passed, text: strings.Repeat("x", 1000)}}, 2000)
	summary := summaryOf(t, Step{rows: append(rows, row{level: failed, subject: "the last"})})
	if len(summary) > 1<<20 || !strings.Contains(summary, "| failed | `the last`") || !strings.Contains(summary, "The log has") {
		t.Errorf("a summary of %d bytes starts %.200q", len(summary), summary)
	}
}
