package next

import "testing"

func TestActionsAsASentence(t *testing.T) {
	const ref = "3f9a1c07/main"
	for want, actions := range map[string][]Action{
		"It failed":                             nil,
		"It failed.\nMove it, and accept again": {Do("move it, and accept again")},
		"It failed.\nInstall it, then run 'git dst resume 3f9a1c07/main'": {Do("install it"), Resume.On(ref).Then()},
		`It failed.` + "\n" + `Run 'git dst show 3f9a1c07/main' to see why, then 'git dst rework 3f9a1c07/main "FEEDBACK"', or give up`: {
			Show.On(ref).Saying("to see why"), Rework.On(ref).Asking(Feedback).Then(), Do("give up"),
		},
		"It failed.\nFor a missing receipt, run 'git dst fetch', or ask.\nRedo the rest": {
			Fetch.On().Introduced("for a missing receipt,"), Do("ask"), Do("redo the rest").Also(),
		},
		"It failed.\nSay that it is free:\n  git dst config set price 'a b'\nThen try again": {
			ConfigSet.On().Given("price", "a b").Introduced("say that it is free:"), Do("then try again").Also(),
		},
	} {
		if got := ForShell("It failed", actions...); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestQuotedOutputIsLeftAsItWas(t *testing.T) {
	const text = "The checks fail.\nFAIL ./parser"
	if got, want := ForShell(text, Do("correct it")), text+"\nCorrect it"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestACommandCanBePasted(t *testing.T) {
	base := Accept.On("3f9a1c07/main").With(Commit)
	other := base.With(AllowFailed)
	got := base.Set(Message, "Fix $it").Set(Allow, "a b.sh").Command()
	if want := `git dst accept --commit -m 'Fix $it' --allow 'a b.sh' 3f9a1c07/main`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if !other.Has(AllowFailed) || base.Has(AllowFailed) {
		t.Error("actions that were made from one share their options")
	}
}
