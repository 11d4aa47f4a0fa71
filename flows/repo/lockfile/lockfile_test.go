package lockfile

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func TestObserversSeeOnlyTheOwner(t *testing.T) {
	file := filepath.Join(t.TempDir(), "lock")
	if Held(file) {
		t.Error("a file that does not exist is held")
	}
	owner := flock.New(file)
	if err := owner.Lock(); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := AnyReleased(t.Context(), file)
	defer cancel()
	select {
	case <-ctx.Done():
		t.Fatal("it was released while its owner held it")
	case <-time.After(20 * time.Millisecond):
	}
	if !Held(file) {
		t.Error("it is not held while its owner holds it")
	}

	if err := owner.Unlock(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
		t.Fatal("its release was not seen")
	}
	if Held(file) {
		t.Error("it is held after its owner let go")
	}
}
