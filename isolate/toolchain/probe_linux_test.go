package toolchain_test

import (
	"errors"
	"slices"
	"testing"

	"git-dst/isolate/toolchain"
)

func TestProbe(t *testing.T) {
	h := newHost(t)
	h.write(h.root, files{"untracked": ""})
	box := h.start()
	present := []toolchain.Dependency{{Kind: "path", Value: "README"}, {Kind: "command", Value: "cat"}}
	h.must(toolchain.Probe(t.Context(), box, []string{"A=b ls | ./unwritten.sh"}, present))

	absent := []toolchain.Dependency{{Kind: "path", Value: "untracked"}, {Kind: "command", Value: "x; true"}}
	err := toolchain.Probe(t.Context(), box, []string{"ls && no-such-tool", "no-such-tool"}, slices.Concat(present, absent))
	want := append(absent, toolchain.Dependency{Kind: "command", Value: "no-such-tool"})
	if missing, ok := errors.AsType[*toolchain.MissingError](err); !ok || !slices.Equal(missing.Missing, want) {
		t.Errorf("got %v, want %v missing", err, want)
	}

	if toolchain.Probe(t.Context(), box, nil, []toolchain.Dependency{{Kind: "package", Value: "ls"}}) == nil {
		t.Error("an unknown kind was accepted")
	}
	h.must(toolchain.Probe(t.Context(), nil, []string{"true"}, nil)) // nothing to probe, so no box is needed
}
