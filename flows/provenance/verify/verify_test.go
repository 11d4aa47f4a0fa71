package verify_test

import (
	"slices"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/provenance/provenancetest"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/provenance/verify"
	"git-dst/flows/task/tasktest"
)

func verifyHead(p *tasktest.Project) (report *verify.Report, broken []verify.Rule) {
	p.Helper()
	report, err := verify.Verify(p.Context(), p.Repo.Project.Root, "HEAD^..HEAD", verify.Options{})
	p.Must(err)
	for _, c := range report.Commits {
		for _, f := range c.Findings {
			broken = append(broken, f.Rule)
		}
	}
	return report, broken
}

func TestThePolicyAtTheStartOfTheRangeJudges(t *testing.T) {
	const write = "seq -f 'line number %g' 3 >a.txt"
	for name, tt := range map[string]struct {
		policy, script string
		checks         receipt.Outcome
		want           []verify.Rule
	}{
		"sound":                 {"require_checks = true", write, receipt.Passed, nil},
		"failed":                {"", write, receipt.Failed, []verify.Rule{verify.FailedChecks}},
		"failed, and allowed":   {"allow_failed_checks = true", write, receipt.Failed, nil},
		"unchecked":             {"require_checks = true", write, receipt.Unchecked, []verify.Rule{verify.Unchecked}},
		"loosened in the range": {`forbid = ["a.txt"]`, write + "; : >.dst.toml", receipt.Passed, []verify.Rule{verify.ForbiddenPath}},
	} {
		t.Run(name, func(t *testing.T) {
			p := tasktest.New(t, "printf '[verify]\n"+tt.policy+"\n' >.dst.toml")
			provenancetest.Commit(p, "0000000a/main", tt.script, tt.checks)
			if report, broken := verifyHead(p); !slices.Equal(broken, tt.want) || report.OK != (tt.want == nil) {
				t.Errorf("OK is %v with %v, want %v", report.OK, broken, tt.want)
			}
		})
	}
}

func TestAMissingReceiptFailsUntilItIsWaived(t *testing.T) {
	p := tasktest.New(t, "")
	provenancetest.Commit(p, "0000000a/main", "seq 3 >a.txt", receipt.Passed)
	p.Sh("git update-ref -d refs/notes/dst")

	report, _ := verifyHead(p)
	const want = `1 of 1 commits failed verification.
For a missing receipt, run 'git dst fetch'.
Whoever accepted it may have to run 'git dst verify --repair', then 'git dst push'.
A maintainer can run 'git dst verify --waive COMMIT --reason TEXT'`
	if report.OK {
		t.Fatal("a commit passes without its receipt")
	}
	if got := fault.ReportOf(report.Err()); got.Kind != fault.Unverified || got.Message != want {
		t.Errorf("got %s: %s\nwant %s", got.Kind, got.Message, want)
	}

	_, err := verify.Waive(t.Context(), p.Repo.Project.Root, "HEAD", "the laptop was lost")
	p.Must(err)
	if report, broken := verifyHead(p); !report.OK || !slices.Equal(broken, []verify.Rule{verify.MissingReceipt}) {
		t.Errorf("after the waiver, OK is %v with %v", report.OK, broken)
	}
}
