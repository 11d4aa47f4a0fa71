package plan

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"git-dst/routing"
)

func TestTOMLReadsBack(t *testing.T) {
	text := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.SampledFrom([]rune("\"'\\\n\t #"))))
	rapid.Check(t, func(t *rapid.T) {
		p := Plan{Deliverables: []Deliverable{
			{ID: "a", Brief: "<" + text.Draw(t, "brief") + ">", Scope: List{"a/"}, Repairs: 2, Features: routing.Features{Risk: "low"}},
			{ID: "b", Brief: "B", Role: "reviewer", Needs: List{"a"}, Acceptance: List{"<" + text.Draw(t, "criterion"), "another"}},
		}}
		p.Complete(routing.Worker)
		if problems := p.Complete(routing.Worker); problems != nil {
			t.Fatal(problems)
		}
		back, err := Read(bytes.NewReader(p.TOML()), routing.Worker)
		if err != nil || !bytes.Equal(back.TOML(), p.TOML()) || len(back.Deliverables[0].Differences(p.Deliverables[0])) > 0 {
			t.Fatalf("%s\nwas read as\n%s\n%v", p.TOML(), back.TOML(), err)
		}
	})
}
