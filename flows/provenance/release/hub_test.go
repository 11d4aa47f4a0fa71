package release

import (
	"os/exec"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/provenance"
)

func TestAnotherServersRemoteIsNotLookedForOnGitHub(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.Command("sh", "-c", `git init -q "$0" && git -C "$0" remote add origin git@example.com:o/r.git`, dir).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	if _, err := connect(t.Context(), provenance.Blank(dir), Request{}); fault.KindOf(err) != fault.BadInput {
		t.Errorf("got %v", err)
	}
}
