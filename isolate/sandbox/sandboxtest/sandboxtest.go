// Package sandboxtest lets a test skip for what this machine's kernel refuses, and keeps a list of those that did.
package sandboxtest

import (
	"fmt"
	"os"
	"sync"
	"testing"
)

var overlayRefusal = sync.OnceValue(tryOverlay)

// HasOverlays reports whether overlays can be mounted in the temporary directory.
func HasOverlays() bool { return overlayRefusal() == nil }

// NeedOverlays skips a test where overlays cannot be mounted.
func NeedOverlays(t testing.TB) {
	t.Helper()
	if err := overlayRefusal(); err != nil {
		Skip(t, "no overlays: "+err.Error())
	}
}

// NeedWorkspace skips a test where that kind of workspace cannot be made.
func NeedWorkspace(t testing.TB, kind string) {
	t.Helper()
	if kind == "overlay" {
		NeedOverlays(t)
	}
}

// Skip skips a test, and adds it to the file that DST_TEST_SKIPPED names, since 'go test' is silent about skips.
func Skip(t testing.TB, why string) {
	t.Helper()
	if name := os.Getenv("DST_TEST_SKIPPED"); name != "" {
		list, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if err != nil {
			t.Fatal(err)
		}
		defer list.Close()
		fmt.Fprintf(list, "skipped %s (%s)\n", t.Name(), why)
	}
	t.Skip(why)
}
