package transcript

import (
	"os"
	"path/filepath"
	"testing"

	"git-dst/flows/repo"
	"git-dst/isolate/relay"
)

func TestARequestCountsOnceWheneverTheCrashComes(t *testing.T) {
	r := &repo.Repo{Dir: t.TempDir()}
	dir := Dir(r, "task", "main", 1)
	w, err := Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	most, used := relay.Spend{Cost: 900, Requests: 1, Estimated: 1}, relay.Spend{Cost: 5, Requests: 1}
	check := func(when string, want relay.Spend) {
		t.Helper()
		if got := Spent(r, "task", "main", 1); got.Cost != want.Cost || got.Requests != 1 {
			t.Errorf("%s: %+v, want %+v", when, got, want)
		}
	}

	settled, err := w.Owe(most)
	owed, _ := filepath.Glob(filepath.Join(dir, owedPrefix+"*"))
	if err != nil || len(owed) != 1 {
		t.Fatalf("owed %q: %v", owed, err)
	}
	check("under way", most)
	debt, err := os.ReadFile(owed[0])
	if err != nil {
		t.Fatal(err)
	}
	settled(used)
	check("settled", used)
	if err := os.WriteFile(owed[0], debt, 0o600); err != nil {
		t.Fatal(err)
	}
	check("settled, with its debt not yet removed", used)
}
