package agents_test

import (
	"testing"

	"git-dst/integration/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t, "testdata") }
