package relay

import (
	"net/http"
	"testing"

	"git-dst/isolate/wire"
)

func TestWithoutATraceNothingIsAllocatedForIt(t *testing.T) {
	r, c, m := New(Config{Model: "cheap"}), &call{Call: new(wire.Call)}, wire.Chat.NewMeter()
	if n := testing.AllocsPerRun(100, func() {
		r.traceRequest(t.Context(), c, 1000, 1000).ended(http.StatusOK, m)
		traceRefusal(http.StatusBadRequest, ErrCap)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
